package io.zonestack.health;

import static io.zonestack.health.Samples.NODES;
import static io.zonestack.health.Samples.around;
import static io.zonestack.health.Samples.boundClaim;
import static io.zonestack.health.Samples.brief;
import static io.zonestack.health.Samples.parse;
import static io.zonestack.health.Samples.ready;
import static io.zonestack.health.Samples.unschedulable;
import static io.zonestack.health.Samples.waiting;
import static io.zonestack.health.Samples.withStatus;
import static io.zonestack.health.Samples.withoutZone;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.Pod;
import io.zonestack.api.Keys;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodVerdictsTest {
  private static final String GATE = "missing value for INSTANCE_AVAILABILITY_ZONE";
  private static final String CONFLICT = "0/3 nodes: 2 node(s) had volume node affinity conflict";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ContainerCreating          | -                              | WAITING Starting
          CrashLoopBackOff           | back-off 5m0s                  | FAILED CrashLoopBackOff
          ErrImagePull               | img: not found                 | FAILED ImageNotFound
          ImagePullBackOff           | Back-off: manifest unknown     | FAILED ImageNotFound
          ErrImagePull               | i/o timeout                    | WAITING ImagePullBackOff
          InvalidImageName           | bad reference                  | FAILED InvalidImageName
          CreateContainerConfigError | secret s not found             | FAILED CreateContainerConfigError
          CreateContainerConfigError | missing value for OTHER        | FAILED CreateContainerConfigError
          CreateContainerConfigError | failed to sync configmap cache | WAITING CreateContainerConfigError
          """)
  void waitingContainers(String reason, String message, String expected) {
    assertThat(brief(waiting(ready("p", "a"), reason, message), around())).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {phase: Succeeded}                | SUCCEEDED Completed
          {phase: Failed}                   | FAILED Failed
          {phase: Failed, reason: Evicted}  | WAITING Evicted
          {phase: Running}                  | WAITING NotReady
          null                              | WAITING Starting
          {initContainerStatuses: [{state: {waiting: {reason: CrashLoopBackOff}}}]} | FAILED CrashLoopBackOff
          {containerStatuses: [{state: {terminated: {exitCode: 1}}}]} | WAITING Starting
          {containerStatuses: [{state: {terminated: {exitCode: 1}}, lastState: {terminated: {exitCode: 1}}}]} | FAILED CrashLoopBackOff
          {containerStatuses: [{lastState: {terminated: {reason: ContainerCannotRun, exitCode: 127}}}]} | FAILED ContainerCannotRun
          {containerStatuses: [{lastState: {terminated: {reason: ContainerCannotRun, exitCode: 128}}}]} | WAITING Starting
          """)
  void phasesAndExits(String status, String expected) {
    assertThat(brief(withStatus(ready("p", "a"), status), around())).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({"1, WAITING NotObserved", "2, SUCCEEDED Ready", ", SUCCEEDED Ready"})
  void anEditedPodDoesNotPassOnItsOldHealth(Long observed, String expected) {
    Pod pod = ready("p", "a");
    pod.getMetadata().setGeneration(2L);
    pod.getStatus().setObservedGeneration(observed);
    assertThat(brief(pod, around())).isEqualTo(expected);
  }

  @Test
  void aBarePodThatCanEndMustEndAndIsNotReplaced() {
    Pod pod = ready("p", "a");
    pod.getMetadata().getOwnerReferences().clear();
    assertThat(brief(pod, around())).isEqualTo("SUCCEEDED Ready");
    pod.getSpec().setRestartPolicy("Never");
    assertThat(brief(pod, around())).isEqualTo("WAITING Progressing");
    assertThat(brief(withStatus(pod, "{phase: Failed, reason: Evicted}"), around()))
        .isEqualTo("FAILED Evicted");
  }

  @Test
  void aGatedPodWaitsAndSaysWhyItHasNoZone() {
    Pod unlabelled = waiting(withoutZone(ready("p", "bare")), "CreateContainerConfigError", GATE);
    assertThat(brief(unlabelled, around())).isEqualTo("WAITING ZoneGate");
    assertThat(Verdicts.of(unlabelled, around()).message()).contains("node-bare has no label zone");

    Pod missed = waiting(withoutZone(ready("p", "a")), "CreateContainerConfigError", GATE);
    assertThat(Verdicts.of(missed, around()).message()).contains("check that the operator runs");
    assertThat(Verdicts.of(missed, RelatedObjects.NONE).message()).doesNotContain("does not exist");
  }

  @Test
  void aPodOnAVolumeInALostZoneIsNamedWithItsClaimAndZone() {
    Pod pod = unschedulable("p", CONFLICT + ". preemption: 0/3 nodes are available");
    var claims = RelatedObjects.of(List.of(), List.of(boundClaim("p", "node-b")), NODES);
    assertThat(Verdicts.of(pod, claims))
        .isEqualTo(
            Verdict.waiting(
                "VolumeZoneUnavailable",
                "claim data-p ties it to zone b, where no node can take it: " + CONFLICT));
  }

  @Test
  void theVolumeNamesTheZoneWhenItsNodeIsGone() {
    Pod pod = unschedulable("p", CONFLICT);
    var claims = RelatedObjects.of(List.of(), List.of(boundClaim("p", "gone")), NODES);
    assertThat(Verdicts.of(pod, claims).message()).contains("the zone of node gone");
    var volume =
        parse(
            PersistentVolume.class,
            """
            metadata: {name: pv-1}
            spec:
              nodeAffinity:
                required:
                  nodeSelectorTerms:
                    - matchExpressions: [{key: topology.ebs.csi.aws.com/zone, operator: In, values: [z9]}]
            """);
    assertThat(Verdicts.of(pod, claims.with(List.of(volume))).message()).contains("zone z9");
  }

  @Test
  void aVolumeIsNotBlamedWithoutEvidence() {
    var claims = RelatedObjects.of(List.of(), List.of(boundClaim("p", "node-b")), NODES);
    assertThat(Verdicts.of(unschedulable("p", "3 Insufficient memory"), claims))
        .isEqualTo(Verdict.waiting("Unschedulable", "3 Insufficient memory"));
  }

  @Test
  void aRelabelledNodeIsAProblemOfThePodsZone() {
    Pod pod = ready("p", "a");
    assertThat(PodZones.problem(pod, around())).isEmpty();
    pod.getMetadata().getAnnotations().put(Keys.ZONE, "b");
    assertThat(PodZones.problem(pod, around()))
        .hasValue("node node-a is now in a; the pod keeps b");
  }
}
