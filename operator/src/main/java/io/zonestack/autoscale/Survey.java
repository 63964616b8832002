package io.zonestack.autoscale;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.api.Keys;
import io.zonestack.api.ZoneAutoscalerSpec.Member;
import io.zonestack.api.ZoneAutoscalerSpec.Target;
import io.zonestack.autoscale.MemberObservation.Observed;
import io.zonestack.autoscale.MemberObservation.Stuck;
import io.zonestack.autoscale.MemberObservation.Unreachable;
import io.zonestack.autoscale.MemberObservation.Workload;
import io.zonestack.health.Verdict;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.ListSelector;
import io.zonestack.kube.Rest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads the members that live in one cluster. It reads live, because shares are handed out on the
 * strength of what it finds, and only within the owner's namespace.
 */
final class Survey {
  private static final Comparator<Hpa> OLDEST =
      Comparator.comparing(Hpa::created).thenComparing(hpa -> hpa.key().name());

  private final Rest rest;
  private final MemberList roster;
  private final String namespace;
  private final List<Hpa> hpas;
  private final Map<String, List<JsonNode>> discovered = new HashMap<>();

  private Survey(Rest rest, MemberList roster) {
    this.rest = rest;
    this.roster = roster;
    this.namespace = roster.owner().namespace();
    this.hpas =
        rest.list(ListSelector.of(Kind.AUTOSCALER).in(namespace)).stream().map(Hpa::new).toList();
  }

  /**
   * A sighting of each member.
   *
   * @throws KubernetesClientException when the cluster as a whole does not answer
   */
  static Map<Member, MemberObservation> of(Rest rest, MemberList roster) {
    Survey survey = new Survey(rest, roster);
    Map<Member, MemberObservation> sightings = new HashMap<>();
    roster.all().forEach(member -> sightings.put(member, survey.look(member)));
    return sightings;
  }

  static Verdict failure(KubernetesClientException e) {
    return switch (e.getCode()) {
      case 401 -> Verdict.failed("Unauthorized", "its cluster does not accept the credentials");
      case 403 -> Verdict.failed("Forbidden", Rest.messageOf(e));
      default -> Verdict.waiting("Unreachable", Rest.messageOf(e));
    };
  }

  private MemberObservation look(Member member) {
    boolean leaving = roster.leaving().contains(member);
    String name = Hpa.nameOf(roster.owner().name(), member);
    Hpa named = hpas.stream().filter(h -> h.key().name().equals(name)).findAny().orElse(null);
    boolean ours = named != null && named.owner().equals(roster.owner().name());
    // When only a member's target changed, its autoscaler passes to the new entry.
    Hpa hpa = ours && !(leaving && roster.keeps(member.name())) ? named : null;
    try {
      Observed seen = target(member, hpa);
      return named == null || ours || seen.refusal() != null
          ? seen
          : new Observed(
              null,
              seen.workload(),
              Verdict.failed(
                  "NameTaken",
                  "HorizontalPodAutoscaler " + name + " is another's; rename the member"));
    } catch (KubernetesClientException e) {
      if (e.getCode() <= 0) {
        throw e;
      }
      // A target that is off limits must not keep us from removing the autoscaler.
      return leaving && e.getCode() == 403
          ? new Observed(hpa, null, failure(e))
          : new Unreachable(failure(e), false);
    }
  }

  private Observed target(Member member, @Nullable Hpa hpa) {
    Target target = member.scaleTargetRef();
    String what = target.kind() + " " + target.name();
    Optional<Kind> kind = kindOf(target);
    if (kind.isEmpty()) {
      String message = "the cluster serves no " + target.kind() + " in " + target.apiVersion();
      return new Observed(hpa, null, Verdict.waiting("UnknownKind", message));
    }
    if (!kind.get().namespaced() || !hasScale(kind.get())) {
      String message = what + " is not of a namespaced kind that has the scale subresource";
      return new Observed(hpa, null, Verdict.failed("NotScalable", message));
    }
    String path = kind.get().path(new Key(namespace, target.name()));
    Optional<ObjectNode> object = rest.get(path);
    Optional<ObjectNode> scale = object.flatMap(found -> rest.get(path + "/scale"));
    if (scale.isEmpty()) {
      String message = what + " does not exist in the namespace " + namespace;
      return new Observed(hpa, null, Verdict.waiting("TargetNotFound", message));
    }
    Workload workload =
        new Workload(
            path,
            scale.get().at("/spec/replicas").asInt(),
            scale.get().at("/status/replicas").asInt(),
            object.get().at("/metadata/annotations").path(Keys.AUTOSCALER_MEMBERS).textValue(),
            roster.balanced() ? stuck(scale.get().at("/status/selector").asText()) : null);

    Optional<Member> twin = roster.earlierWithTargetOf(member);
    if (twin.isPresent()) {
      String message = what + " is the target of the member " + twin.get().name() + " too";
      return new Observed(hpa, null, Verdict.failed("DuplicateTarget", message));
    }
    Optional<Hpa> rival = rival(target, hpa);
    if (rival.isEmpty()) {
      return new Observed(hpa, workload, null);
    }
    String message =
        "%s is held by HorizontalPodAutoscaler %s; delete that, or remove this member"
            .formatted(what, rival.get().key().name());
    // The annotation on a target that another ZoneAutoscaler holds is that one's.
    return new Observed(
        hpa,
        rival.get().owner().isEmpty() ? workload : null,
        Verdict.failed("TargetHeld", message));
  }

  /** The oldest autoscaler holds a target, so of two that raced for it exactly one yields. */
  private Optional<Hpa> rival(Target target, @Nullable Hpa ours) {
    return hpas.stream()
        .filter(other -> other.scales(target))
        .filter(other -> !other.owner().equals(roster.owner().name()) || stays(other))
        .filter(other -> ours == null || !ours.scales(target) || OLDEST.compare(other, ours) < 0)
        .min(OLDEST);
  }

  /** One of our own is no rival while it is about to be deleted or pointed elsewhere. */
  private boolean stays(Hpa sibling) {
    return roster.leaving().stream()
        .noneMatch(m -> m.name().equals(sibling.member()) && sibling.scales(m.scaleTargetRef()));
  }

  private Optional<Kind> kindOf(Target target) {
    return resources(target.apiVersion()).stream()
        .filter(resource -> resource.path("kind").asText().equals(target.kind()))
        .filter(resource -> !resource.path("name").asText().contains("/"))
        .findFirst()
        .map(
            resource ->
                new Kind(
                    target.apiVersion(),
                    target.kind(),
                    resource.path("name").asText(),
                    resource.path("namespaced").asBoolean()));
  }

  private boolean hasScale(Kind kind) {
    return resources(kind.apiVersion()).stream()
        .anyMatch(resource -> resource.path("name").asText().equals(kind.plural() + "/scale"));
  }

  private List<JsonNode> resources(String apiVersion) {
    return discovered.computeIfAbsent(
        apiVersion,
        version ->
            rest.get((version.contains("/") ? "apis/" : "api/") + version).stream()
                .flatMap(list -> list.path("resources").valueStream())
                .toList());
  }

  private @Nullable Stuck stuck(String selector) {
    if (selector.isEmpty()) {
      return null;
    }
    List<Stuck> waiting = new ArrayList<>();
    for (ObjectNode pod : pods(selector, "spec.nodeName=")) {
      for (JsonNode condition : pod.at("/status/conditions")) {
        if (condition.path("reason").asText().equals("Unschedulable")) {
          String created = pod.at("/metadata/creationTimestamp").asText();
          Instant since = Instant.parse(condition.path("lastTransitionTime").asText(created));
          waiting.add(new Stuck(Key.of(pod).name(), since, 0));
        }
      }
    }
    return waiting.stream()
        .min(Comparator.comparing(Stuck::since).thenComparing(Stuck::pod))
        .map(
            first ->
                new Stuck(first.pod(), first.since(), pods(selector, "spec.nodeName!=").size()))
        .orElse(null);
  }

  private List<ObjectNode> pods(String labels, String fields) {
    String alive = ",status.phase!=Failed,status.phase!=Succeeded";
    return rest.list(new ListSelector(Kind.POD, namespace, labels, fields + alive, false)).stream()
        .filter(pod -> !pod.path("metadata").has("deletionTimestamp"))
        .toList();
  }
}
