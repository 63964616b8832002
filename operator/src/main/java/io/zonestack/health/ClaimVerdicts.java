package io.zonestack.health;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.storage.StorageClass;
import io.zonestack.api.Keys;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges PersistentVolumeClaims, and finds the one that keeps a pod from being scheduled. */
public final class ClaimVerdicts {
  private static final String SELECTED_NODE = "volume.kubernetes.io/selected-node";
  private static final String DEFAULT_CLASS = "storageclass.kubernetes.io/is-default-class";

  /** How the scheduler reports a volume in the wrong zone, before and since Kubernetes 1.33. */
  private static final Pattern VOLUME_CONFLICT =
      Pattern.compile(
          "volume node affinity|PersistentVolume's node affinity|available volume zone");

  private ClaimVerdicts() {}

  static Verdict verdict(PersistentVolumeClaim claim, RelatedObjects related) {
    String volume = claim.getSpec().getVolumeName();
    return switch (phase(claim)) {
      case "Bound" -> Verdict.succeeded("Bound", "it has the volume " + volume);
      case "Lost" -> Verdict.failed("Lost", "its volume " + volume + " is gone");
      default -> pending(claim, related.storageClasses());
    };
  }

  private static Verdict pending(
      PersistentVolumeClaim claim, @Nullable List<StorageClass> classes) {
    Verdict unbound = Verdict.waiting("Pending", "it has no volume yet");
    String name = claim.getSpec().getStorageClassName();
    if (classes == null || "".equals(name)) {
      return unbound;
    }
    if (name == null) {
      List<String> defaults =
          classes.stream()
              .filter(c -> "true".equals(c.getMetadata().getAnnotations().get(DEFAULT_CLASS)))
              .map(c -> c.getMetadata().getName())
              .sorted()
              .toList();
      String none = "it names no storage class, and ";
      if (defaults.size() > 1) {
        String several = "several are the default: " + String.join(", ", defaults);
        return Verdict.failed("AmbiguousStorageClass", none + several);
      }
      return defaults.isEmpty()
          ? Verdict.waiting("NoStorageClass", none + "the cluster has no default")
          : unbound;
    }
    Optional<StorageClass> named =
        classes.stream().filter(c -> name.equals(c.getMetadata().getName())).findFirst();
    if (named.isEmpty()) {
      return Verdict.waiting("NoStorageClass", "the storage class " + name + " does not exist");
    }
    return "WaitForFirstConsumer".equals(named.get().getVolumeBindingMode())
            && firstNode(claim) == null
        ? Verdict.succeeded("WaitForFirstConsumer", "it gets its volume when a pod uses it")
        : unbound;
  }

  /** The verdict on an unschedulable pod, when one of its claims explains it. */
  static Optional<Verdict> holding(Pod pod, String schedulerSays, RelatedObjects related) {
    return claimNames(pod)
        .flatMap(name -> related.claim(pod, name).stream())
        .flatMap(claim -> holding(pod, claim, schedulerSays, related).stream())
        .findFirst();
  }

  private static Optional<Verdict> holding(
      Pod pod, PersistentVolumeClaim claim, String schedulerSays, RelatedObjects related) {
    String name = "claim " + claim.getMetadata().getName();
    if (!phase(claim).equals("Bound")) {
      return Optional.of(verdict(claim, related))
          .filter(verdict -> verdict.isHeld() || verdict.outcome() == Verdict.Outcome.FAILED)
          .map(verdict -> verdict.about(name));
    }
    Optional<String> pinnedVolume = volumeZone(claim, related);
    Optional<String> pinnedPod = PodZones.annotated(pod);
    String node = firstNode(claim);
    // The scheduler checks a pod's own affinity first, and may then never mention the volume.
    boolean fitted =
        !pod.getMetadata().getAnnotations().getOrDefault(Keys.SPREAD_FITTED, "").isEmpty();
    boolean confined = (node != null || fitted) && schedulerSays.contains("node affinity/selector");
    if (pinnedVolume.isEmpty()
        && pinnedPod.isEmpty()
        && !confined
        && !VOLUME_CONFLICT.matcher(schedulerSays).find()) {
      return Optional.empty();
    }
    String origin = node == null ? "volume " + claim.getSpec().getVolumeName() : "node " + node;
    String where =
        pinnedPod
            .or(() -> PodZones.ofNode(pod.getMetadata(), node, related))
            .or(() -> pinnedVolume)
            .map(zone -> "zone " + zone)
            .orElse("the zone of " + origin);
    String why = name + " ties it to " + where + ", where no node can take it: " + schedulerSays;
    return Optional.of(Verdict.waiting("VolumeZoneUnavailable", why));
  }

  /** The names of the claims that the pod mounts. */
  public static Stream<String> claimNames(Pod pod) {
    return pod.getSpec().getVolumes().stream()
        .filter(volume -> volume.getPersistentVolumeClaim() != null)
        .map(volume -> volume.getPersistentVolumeClaim().getClaimName());
  }

  /** The node for which the claim's volume was made. */
  public static @Nullable String firstNode(PersistentVolumeClaim claim) {
    return claim.getMetadata().getAnnotations().get(SELECTED_NODE);
  }

  private static Optional<String> volumeZone(PersistentVolumeClaim claim, RelatedObjects related) {
    return related
        .all(PersistentVolume.class)
        .filter(volume -> volume.getMetadata().getName().equals(claim.getSpec().getVolumeName()))
        .map(volume -> volume.getSpec().getNodeAffinity())
        .filter(affinity -> affinity != null && affinity.getRequired() != null)
        .flatMap(affinity -> affinity.getRequired().getNodeSelectorTerms().stream())
        .flatMap(term -> term.getMatchExpressions().stream())
        .filter(term -> term.getKey().endsWith("zone") && "In".equals(term.getOperator()))
        .map(term -> String.join(" or ", term.getValues()))
        .findFirst();
  }

  private static String phase(PersistentVolumeClaim claim) {
    return claim.getStatus() == null ? "" : requireNonNullElse(claim.getStatus().getPhase(), "");
  }
}
