package io.zonestack.autoscale;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.api.Keys;
import io.zonestack.api.ZoneAutoscalerSpec.Member;
import io.zonestack.api.ZoneAutoscalerSpec.Target;
import io.zonestack.autoscale.MemberObservation.Observed;
import io.zonestack.autoscale.MemberObservation.ScaleTarget;
import io.zonestack.autoscale.MemberObservation.Unreachable;
import io.zonestack.autoscale.MemberObservation.UnschedulablePod;
import io.zonestack.health.Verdict;
import io.zonestack.kube.ApiDiscovery;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.ListSelector;
import io.zonestack.kube.Rest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads the members that live in one cluster. It reads live, because shares are handed out on what
 * it finds. It reads nothing outside the ZoneAutoscaler's namespace.
 */
final class MemberReader {
  private static final Comparator<Hpa> OLDEST =
      Comparator.comparing(Hpa::created).thenComparing(hpa -> hpa.key().name());

  private final Rest rest;
  private final MemberList members;
  private final String namespace;
  private final List<Hpa> hpas;
  private final ApiDiscovery discovery;

  private MemberReader(Rest rest, MemberList members) {
    this.rest = rest;
    this.members = members;
    this.discovery = new ApiDiscovery(rest.client());
    this.namespace = members.owner().namespace();
    this.hpas = rest.list(ListSelector.of(Kind.HPA).in(namespace)).stream().map(Hpa::of).toList();
  }

  /**
   * Reads each of the members.
   *
   * @throws KubernetesClientException when the cluster as a whole does not answer
   */
  static Map<Member, MemberObservation> read(Rest rest, MemberList members) {
    return members.mapEach(new MemberReader(rest, members)::observe);
  }

  static Verdict failure(KubernetesClientException e) {
    return switch (e.getCode()) {
      case 401 -> Verdict.failed("Unauthorized", "its cluster does not accept the credentials");
      case 403 -> Verdict.failed("Forbidden", Rest.messageOf(e));
      default -> Verdict.waiting("Unreachable", Rest.messageOf(e));
    };
  }

  private MemberObservation observe(Member member) {
    boolean leaving = members.leaving().contains(member);
    String name = Hpa.nameOf(members.owner().name(), member);
    Hpa named = hpas.stream().filter(h -> h.key().name().equals(name)).findAny().orElse(null);
    boolean ours = named != null && named.owner().equals(members.owner().name());
    // A member whose target was changed is listed twice, as leaving and as staying. Its autoscaler
    // belongs to the entry that stays.
    Hpa hpa = ours && !(leaving && members.keeps(member.name())) ? named : null;
    try {
      Observed seen = observeTarget(member, hpa);
      if (named == null || ours || seen.refusal() != null) {
        return seen;
      }
      String message = "HorizontalPodAutoscaler " + name + " is another's; rename the member";
      return new Observed(null, seen.target(), Verdict.failed("NameTaken", message));
    } catch (KubernetesClientException e) {
      if (e.getCode() <= 0) {
        throw e;
      }
      // A leaving member's autoscaler is removed even if we may not read its target.
      return leaving && e.getCode() == 403
          ? new Observed(hpa, null, failure(e))
          : new Unreachable(failure(e), false);
    }
  }

  private Observed observeTarget(Member member, @Nullable Hpa hpa) {
    Target ref = member.scaleTargetRef();
    String what = ref.kind() + " " + ref.name();
    Optional<Kind> kind = discovery.find(ref.apiVersion(), ref.kind());
    if (kind.isEmpty()) {
      String message = "the cluster serves no " + ref.kind() + " in " + ref.apiVersion();
      return new Observed(hpa, null, Verdict.waiting("UnknownKind", message));
    }
    if (!kind.get().namespaced() || !discovery.hasSubresource(kind.get(), "scale")) {
      String message = what + " is not of a namespaced kind that has the scale subresource";
      return new Observed(hpa, null, Verdict.failed("NotScalable", message));
    }
    String path = kind.get().path(new Key(namespace, ref.name()));
    Optional<ObjectNode> object = rest.get(path);
    Optional<ObjectNode> scale = object.flatMap(found -> rest.get(path + "/scale"));
    if (scale.isEmpty()) {
      String message = what + " does not exist in the namespace " + namespace;
      return new Observed(hpa, null, Verdict.waiting("TargetNotFound", message));
    }
    ScaleTarget target =
        new ScaleTarget(
            path,
            scale.get().at("/spec/replicas").asInt(),
            scale.get().at("/status/replicas").asInt(),
            object.get().at("/metadata/annotations").path(Keys.AUTOSCALER_MEMBERS).textValue(),
            members.balanced()
                ? oldestUnschedulable(scale.get().at("/status/selector").asText())
                : null);

    Optional<Member> twin = members.earlierWithTargetOf(member);
    if (twin.isPresent()) {
      String message = what + " is the target of the member " + twin.get().name() + " too";
      return new Observed(hpa, null, Verdict.failed("DuplicateTarget", message));
    }
    Optional<Hpa> rival = rival(ref, hpa);
    if (rival.isEmpty()) {
      return new Observed(hpa, target, null);
    }
    String message =
        "%s is held by HorizontalPodAutoscaler %s; delete that, or remove this member"
            .formatted(what, rival.get().key().name());
    // If another ZoneAutoscaler holds the target, the annotation on it is not ours to remove.
    ScaleTarget touchable = rival.get().owner().isEmpty() ? target : null;
    return new Observed(hpa, touchable, Verdict.failed("TargetHeld", message));
  }

  /** Finds another autoscaler that holds the target. The oldest wins, so a race has one winner. */
  private Optional<Hpa> rival(Target target, @Nullable Hpa ours) {
    return hpas.stream()
        .filter(other -> other.scales(target))
        .filter(other -> !other.owner().equals(members.owner().name()) || stays(other))
        .filter(other -> ours == null || !ours.scales(target) || OLDEST.compare(other, ours) < 0)
        .min(OLDEST);
  }

  /** Whether another member's autoscaler will keep its target. If not, it is no rival. */
  private boolean stays(Hpa sibling) {
    return members.leaving().stream()
        .noneMatch(m -> m.name().equals(sibling.member()) && sibling.scales(m.scaleTargetRef()));
  }

  private @Nullable UnschedulablePod oldestUnschedulable(String selector) {
    if (selector.isEmpty()) {
      return null;
    }
    List<UnschedulablePod> waiting = new ArrayList<>();
    for (Pod pod : livePods(selector, "spec.nodeName=")) {
      for (PodCondition condition : pod.getStatus().getConditions()) {
        if ("Unschedulable".equals(condition.getReason())) {
          String since =
              requireNonNullElse(
                  condition.getLastTransitionTime(), pod.getMetadata().getCreationTimestamp());
          waiting.add(new UnschedulablePod(pod.getMetadata().getName(), Instant.parse(since), 0));
        }
      }
    }
    return waiting.stream()
        .min(Comparator.comparing(UnschedulablePod::since).thenComparing(UnschedulablePod::pod))
        .map(
            first ->
                new UnschedulablePod(
                    first.pod(), first.since(), livePods(selector, "spec.nodeName!=").size()))
        .orElse(null);
  }

  private List<Pod> livePods(String labels, String fields) {
    ListSelector pods =
        ListSelector.of(Kind.POD)
            .in(namespace)
            .labelled(labels)
            .withFields(fields + ",status.phase!=Failed,status.phase!=Succeeded");
    return rest.list(pods).stream()
        .map(pod -> Json.as(pod, Pod.class))
        .filter(pod -> !pod.isMarkedForDeletion())
        .toList();
  }
}
