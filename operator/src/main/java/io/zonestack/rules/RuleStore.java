package io.zonestack.rules;

import static io.zonestack.api.Rules.CHECK_TENANT;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.kube.Json;
import io.zonestack.loki.RulerApi;
import io.zonestack.validation.Field;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The rules that the operator has put into one stack's Loki. Groups that others put there are never
 * touched.
 *
 * <p>Loki cannot list the tenants that have rules. So each placement is first noted in the tenant
 * whose rules never run, as an empty group in a file of the same name. The notes thus live as long
 * as the rules do, whatever happens to the operator or to the stack's resource.
 */
final class RuleStore {
  /** The file in which groups are tried. It is no resource's, as those have a _ in their names. */
  private static final String TRIAL = "trial";

  /** Ends the note of a confined placement. No tenant id has a |. */
  private static final String CONFINED = "|confined";

  /** The notes of this many resources fit in one reply. */
  private static final int MAX_FILES = 2000;

  private static final int MAX_FILES_OF_NAMESPACE = 500;

  private final RulerApi ruler;
  private final Set<Placement> placements = new HashSet<>();

  RuleStore(RulerApi ruler) throws IOException {
    this.ruler = ruler;
    // A trial that was cut short may have left a group that makes the whole list unreadable.
    ruler.delete(CHECK_TENANT, TRIAL);
    for (var file : ruler.files(CHECK_TENANT).properties()) {
      for (JsonNode note : file.getValue()) {
        String name = note.path("name").asText();
        placements.add(
            new Placement(file.getKey(), name.replace(CONFINED, ""), name.endsWith(CONFINED)));
      }
    }
  }

  Set<Placement> placements() {
    return Set.copyOf(placements);
  }

  boolean has(String file) {
    return placements.stream().anyMatch(placement -> placement.file().equals(file));
  }

  /**
   * Makes these the only groups of a resource. If Loki refuses one of them, it reports that at the
   * field, and what was stored stays.
   */
  void put(Placement placement, List<ObjectNode> groups, Field field) throws IOException {
    if (!has(placement.file()) && isFull(placement.namespace())) {
      field.problem(
          "the stack takes %d resources, and %d from one namespace; join some into one"
              .formatted(MAX_FILES, MAX_FILES_OF_NAMESPACE));
      return;
    }
    Set<ObjectNode> stored = read(placement.tenant(), placement.file());
    boolean noted = placements.contains(placement);
    List<ObjectNode> changed =
        groups.stream().filter(group -> !noted || !stored.contains(group)).toList();
    for (ObjectNode group : changed) {
      check(group, placement.confined(), field.get(groups.indexOf(group)));
    }
    if (!field.isSound()) {
      return;
    }
    if (!noted) {
      ruler.put(CHECK_TENANT, placement.file(), Json.object().put("name", noteOf(placement)));
      placements.add(placement);
    }
    for (ObjectNode group : changed) {
      ruler.put(placement.tenant(), placement.file(), group);
    }
    Set<String> names = groups.stream().map(RuleStore::nameOf).collect(Collectors.toSet());
    for (ObjectNode group : stored) {
      if (!names.contains(nameOf(group))) {
        ruler.delete(placement.tenant(), placement.file(), nameOf(group));
      }
    }
    for (Placement other : placements()) {
      if (other.file().equals(placement.file()) && !other.equals(placement)) {
        if (other.tenant().equals(placement.tenant())) {
          removeNote(other);
        } else {
          remove(other);
        }
      }
    }
  }

  private boolean isFull(String namespace) {
    return placements.size() >= MAX_FILES
        || placements.stream().filter(each -> each.namespace().equals(namespace)).count()
            >= MAX_FILES_OF_NAMESPACE;
  }

  void remove(Placement placement) throws IOException {
    ruler.delete(placement.tenant(), placement.file());
    removeNote(placement);
  }

  private void removeNote(Placement placement) throws IOException {
    ruler.delete(CHECK_TENANT, placement.file(), noteOf(placement));
    placements.remove(placement);
  }

  /**
   * Tries a group where it cannot run. It must also come back unchanged: a ruler writes its groups
   * to YAML files, and one that it cannot read again stops all the rules of the tenant.
   */
  private void check(ObjectNode group, boolean confined, Field field) throws IOException {
    ObjectNode tried = confined ? Confinement.withoutQueryFunction(group) : group;
    try {
      ruler.put(CHECK_TENANT, TRIAL, tried);
    } catch (RulerApi.Failed e) {
      rethrowUnlessInvalid(e);
      String reason = String.valueOf(e.getMessage());
      field.problem(
          reason.contains("function \"" + Confinement.NO_QUERY + "\"")
              ? "a template calls query, which could read other namespaces; remove the call"
              : "Loki refuses it: " + reason.replace(Confinement.NO_QUERY, "query"));
      return;
    }
    boolean intact = false;
    try {
      intact = read(CHECK_TENANT, TRIAL).contains(tried);
    } catch (RulerApi.Failed e) {
      rethrowUnlessInvalid(e);
    } finally {
      ruler.delete(CHECK_TENANT, TRIAL);
    }
    if (!intact) {
      field.problem(
          "Loki cannot store its text unchanged; remove control characters, and white space at"
              + " the start of each text that has several lines");
    }
  }

  private static void rethrowUnlessInvalid(RulerApi.Failed failure) throws IOException {
    if (!failure.isInvalid) {
      throw failure;
    }
  }

  private Set<ObjectNode> read(String tenant, String file) throws IOException {
    return ruler.groups(tenant, file).stream()
        .map(RuleGroups::normalized)
        .collect(Collectors.toSet());
  }

  private static String noteOf(Placement placement) {
    return placement.tenant() + (placement.confined() ? CONFINED : "");
  }

  private static String nameOf(JsonNode group) {
    return group.path("name").asText();
  }
}
