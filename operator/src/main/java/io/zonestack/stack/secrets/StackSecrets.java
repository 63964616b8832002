package io.zonestack.stack.secrets;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.api.Keys;
import io.zonestack.kube.Generation;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.Rest;
import io.zonestack.kube.SecretData;
import io.zonestack.stack.apply.drift.Difference;
import io.zonestack.stack.apply.drift.ObjectChange;
import io.zonestack.stack.apply.drift.ObjectChange.Action;
import io.zonestack.stack.model.ConditionDetail;
import io.zonestack.stack.model.ResourceFingerprint;
import io.zonestack.stack.model.ResourceRef;
import io.zonestack.stack.model.StackDocument;
import io.zonestack.stack.model.StackRefusedException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * One look at a stack's Secrets, and the writes that they need. They are read by name and never
 * listed, and they bypass the apply engine, whose differences would show their data.
 */
public final class StackSecrets {
  private static final String HIDDEN = "(hidden)";

  /** Reads an object by kind and key. */
  public interface Reader {
    Optional<ObjectNode> get(Kind kind, Key key);
  }

  /** A class and not a record, so that it does not print the Secret. */
  private static final class Write {
    final ObjectChange change;
    final ObjectNode secret;

    Write(Action action, ObjectNode secret, List<Difference> differences) {
      String component = secret.at("/metadata/labels").path(Keys.COMPONENT).asText("");
      this.change =
          new ObjectChange(
              action, Kind.SECRET.kind(), Key.of(secret).name(), component, differences);
      this.secret = secret;
    }
  }

  private final Reader reader;
  private final StackDocument stack;
  private final Map<ResourceRef, Optional<ObjectNode>> read = new HashMap<>();
  private final List<Write> writes = new ArrayList<>();
  private final List<ConditionDetail> problems = new ArrayList<>();
  private final List<ConditionDetail> warnings = new ArrayList<>();

  public StackSecrets(Reader reader, StackDocument stack) {
    this.reader = reader;
    this.stack = stack;
  }

  /** What is wrong, though the stack can be applied. */
  public List<ConditionDetail> problems() {
    return problems;
  }

  /** What is worth knowing, though nothing is wrong. */
  public List<ConditionDetail> warnings() {
    return warnings;
  }

  /** The writes to come. They name Secrets and their keys, and never a value. */
  public List<ObjectChange> changes() {
    return writes.stream().map(write -> write.change).filter(ObjectChange::isVisible).toList();
  }

  /** The resource version of each object that was read, which is empty for a missing one. */
  public Map<ResourceRef, String> versions() {
    Map<ResourceRef, String> versions = new HashMap<>();
    read.forEach((ref, object) -> versions.put(ref, versionOf(object)));
    return versions;
  }

  public static String versionOf(Optional<ObjectNode> object) {
    return object.map(found -> found.at("/metadata/resourceVersion").asText()).orElse("");
  }

  /**
   * Makes the writes in the order in which they were decided, and stops at the first that fails.
   * Each fails if its Secret has changed or appeared since it was read.
   */
  public void write(Rest rest, Consumer<ObjectChange> done) throws StackRefusedException {
    for (Write write : writes) {
      try {
        switch (write.change.action()) {
          case CREATE -> rest.create(Kind.SECRET, write.secret);
          case UPDATE -> rest.update(Kind.SECRET, write.secret);
          case DELETE ->
              rest.deleteUnchanged(
                  Kind.SECRET,
                  Key.of(write.secret),
                  Generation.of(write.secret).uid(),
                  versionOf(Optional.of(write.secret)));
        }
      } catch (KubernetesClientException e) {
        if (!Rest.isRefusal(e)) {
          throw e;
        }
        throw Rest.messageOf(e).contains(" cannot ") && e.getCode() == 403
            ? StackRefusedException.rightsMissing(e)
            : new StackRefusedException(
                "ChangeForbidden", ref(write.change.name()) + " was refused: " + Rest.messageOf(e));
      }
      if (write.change.isVisible()) {
        done.accept(write.change);
      }
    }
  }

  String stackName() {
    return stack.key().name();
  }

  static ResourceRef ref(String name) {
    return new ResourceRef(Kind.SECRET, name);
  }

  /** Reads an object once, and keeps its version for {@link #versions}. */
  public Optional<ObjectNode> get(ResourceRef ref) {
    return read.computeIfAbsent(
        ref, unused -> reader.get(ref.kind(), ref.in(stack.key().namespace())));
  }

  /** A Secret's values in base64. */
  Map<String, String> data(String name) {
    return SecretData.of(get(ref(name)).orElseGet(Json::object));
  }

  boolean isOurs(String name) {
    return get(ref(name)).filter(live -> ResourceFingerprint.of(live).belongsTo(stack)).isPresent();
  }

  boolean isForeign(String name) {
    return get(ref(name)).isPresent() && !isOurs(name);
  }

  /** Refuses the stack if another one has made a Secret of this name. */
  void checkNoOtherStackHas(String name) throws StackRefusedException {
    if (isForeign(name) && fingerprint(name).isOfAnother(stack)) {
      throw nameConflict(name);
    }
  }

  private StackRefusedException nameConflict(String name) {
    return StackRefusedException.nameConflict(ref(name), fingerprint(name), stack);
  }

  private ResourceFingerprint fingerprint(String name) {
    return ResourceFingerprint.of(get(ref(name)).orElseThrow());
  }

  /** Plans to give a Secret exactly this data, unless it has it, or is someone else's. */
  void put(String name, String type, Map<String, String> labels, Map<String, String> data)
      throws StackRefusedException {
    if (isForeign(name)) {
      throw nameConflict(name);
    }
    ObjectNode live = get(ref(name)).orElse(null);
    boolean controlled = live != null && !ResourceFingerprint.of(live).controller().isEmpty();
    if (controlled && data(name).equals(data)) {
      return;
    }
    ObjectNode secret =
        live == null
            ? Json.tree(
                new SecretBuilder()
                    .withNewMetadata()
                    .withNamespace(stack.key().namespace())
                    .withName(name)
                    .endMetadata()
                    .withType(type)
                    .build())
            : live.deepCopy();
    labels.forEach(secret.withObject("/metadata/labels")::put);
    if (!controlled) {
      stack.own(secret);
    }
    secret.set("data", Json.tree(data));
    writes.add(
        live == null
            ? new Write(Action.CREATE, secret, List.of())
            : new Write(Action.UPDATE, secret, differences(data(name), data)));
  }

  /** Plans to give exactly this data to a Secret that {@link #isOurs}. */
  void replaceData(String name, Map<String, String> data) {
    ObjectNode secret = get(ref(name)).orElseThrow().deepCopy().set("data", Json.tree(data));
    writes.add(new Write(Action.UPDATE, secret, differences(data(name), data)));
  }

  /** Changes the planned write of a Secret, so that it drops no key. */
  void keepKeys(String name) throws StackRefusedException {
    Write planned =
        writes.stream().filter(write -> write.change.name().equals(name)).findFirst().orElse(null);
    if (planned != null) {
      writes.remove(planned);
      Map<String, String> data = data(name);
      data.putAll(Json.texts(planned.secret.path("data")));
      Map<String, String> labels = Json.texts(planned.secret.at("/metadata/labels"));
      put(name, planned.secret.path("type").asText(), labels, data);
    }
  }

  private static List<Difference> differences(
      Map<String, String> before, Map<String, String> after) {
    return Stream.concat(before.keySet().stream(), after.keySet().stream())
        .distinct()
        .sorted()
        .filter(key -> !Objects.equals(before.get(key), after.get(key)))
        .map(
            key ->
                new Difference(
                    "data." + key,
                    before.containsKey(key) ? HIDDEN : null,
                    after.containsKey(key) ? HIDDEN : null,
                    false))
        .toList();
  }

  /** Plans to delete a Secret that the stack controls. */
  void remove(String name) {
    get(ref(name))
        .filter(
            live ->
                !stack.uid().isEmpty()
                    && ResourceFingerprint.of(live).controller().equals(stack.uid()))
        .ifPresent(live -> writes.add(new Write(Action.DELETE, live, List.of())));
  }
}
