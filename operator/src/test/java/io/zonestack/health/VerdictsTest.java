package io.zonestack.health;

import static io.zonestack.health.Samples.around;
import static io.zonestack.health.Samples.brief;
import static io.zonestack.health.Samples.crashing;
import static io.zonestack.health.Samples.deployment;
import static io.zonestack.health.Samples.outdated;
import static io.zonestack.health.Samples.parse;
import static io.zonestack.health.Samples.ready;
import static io.zonestack.health.Samples.set;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.RollingUpdateStatefulSetStrategy;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscaler;
import io.fabric8.kubernetes.api.model.storage.StorageClass;
import io.zonestack.api.Keys;
import io.zonestack.api.ZoneAutoscaler;
import io.zonestack.api.ZoneStack;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VerdictsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                                                                         | WAITING Unknown
          AbleToScale=True/SucceededGetScale                                         | WAITING SucceededGetScale
          ScalingActive=True/ValidMetricFound ScalingLimited=True/TooManyReplicas    | SUCCEEDED Configured
          ScalingActive=False/ScalingDisabled                                        | SUCCEEDED ScalingDisabled
          ScalingActive=False/FailedGetResourceMetric                                | WAITING FailedGetResourceMetric
          ScalingActive=False/AmbiguousSelector                                      | FAILED AmbiguousSelector
          ScalingActive=False/SomethingNew                                           | FAILED SomethingNew
          ScalingActive=True/ValidMetricFound AbleToScale=False/FailedGetScale       | WAITING FailedGetScale
          ScalingActive=True/ValidMetricFound AbleToScale=False/FailedUpdateScale    | SUCCEEDED Configured
          """)
  void autoscalers(String conditions, String expected) {
    var autoscaler = withConditions(HorizontalPodAutoscaler.class, 0, conditions);
    assertThat(brief(autoscaler, RelatedObjects.NONE)).isEqualTo(expected);
    if (conditions.contains("FailedUpdateScale")) {
      assertThat(Verdicts.of(autoscaler, RelatedObjects.NONE).message())
          .contains("FailedUpdateScale");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2 | Ready=True/Fine                          | SUCCEEDED Fine
          1 | Ready=True/Fine                          | WAITING NotObserved
          1 | Degraded=True/Broken                     | WAITING NotObserved
          2 | Ready=True/Fine Degraded=True/Broken     | FAILED Broken
          2 | Ready=True/Fine Progressing=True/Rolling | WAITING Rolling
          2 | Ready=False/Slow Degraded=False/Fine     | WAITING Slow
          2 | ''                                       | WAITING Unknown
          """)
  void ourOwnKinds(int observed, String conditions, String expected) {
    for (var kind : List.of(ZoneStack.class, ZoneAutoscaler.class)) {
      assertThat(brief(withConditions(kind, observed, conditions), around())).isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "2, '', SUCCEEDED Exists",
    "1, Ready=True/Fine, WAITING NotObserved",
    "2, Ready=False/Issuing, WAITING Issuing",
    "2, Ready=False/Issuing Stalled=True/Denied, FAILED Denied"
  })
  void otherCustomResources(int observed, String conditions, String expected) {
    var object = withConditions(GenericKubernetesResource.class, observed, conditions);
    assertThat(brief(object, around())).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({"1, WAITING NotObserved", "2, SUCCEEDED Fine"})
  void aKindThatDatesItsConditionAndNotItsStatus(int observed, String expected) {
    var object = withConditions(GenericKubernetesResource.class, 2, "Ready=True/Fine");
    var ready =
        Map.of("type", "Ready", "status", "True", "reason", "Fine", "observedGeneration", observed);
    object.setAdditionalProperty("status", Map.of("conditions", List.of(ready)));
    assertThat(brief(object, around())).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          v1        | Service   | spec: {selector: {app.kubernetes.io/component: web}}          | SUCCEEDED Available
          v1        | Service   | spec: {selector: {app.kubernetes.io/component: wbe}}          | WAITING NoPods
          v1        | Service   | spec: {type: ExternalName}                                    | SUCCEEDED Available
          v1        | Service   | spec: {type: LoadBalancer}, status: {loadBalancer: {}}        | WAITING NoAddress
          v1        | ConfigMap | data: {}                                                      | SUCCEEDED Exists
          policy/v1 | PodDisruptionBudget | status: {observedGeneration: 1}                     | WAITING NotObserved
          policy/v1 | PodDisruptionBudget | status: {observedGeneration: 2}                     | SUCCEEDED Available
          batch/v1  | Job       | spec: {}                                                      | WAITING Progressing
          batch/v1  | Job       | status: {conditions: [{type: Complete, status: 'True'}]}      | SUCCEEDED Completed
          batch/v1  | Job       | status: {conditions: [{type: Failed, status: 'True'}]}        | FAILED Failed
          apps/v1   | DaemonSet | spec: {}, status: {observedGeneration: 2, desiredNumberScheduled: 1, numberAvailable: 1} | WAITING Progressing
          apps/v1   | DaemonSet | spec: {}, status: {observedGeneration: 2, desiredNumberScheduled: 1, numberAvailable: 1, updatedNumberScheduled: 1} | SUCCEEDED Ready
          """)
  void simpleKinds(String apiVersion, String kind, String body, String expected) {
    String yaml = "---\n{apiVersion: %s, kind: %s, metadata: {name: x, generation: 2}, %s}";
    var object = parse(HasMetadata.class, yaml.formatted(apiVersion, kind, body));
    assertThat(brief(object, around(ready("web-1", "a")))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "Bound, late, SUCCEEDED Bound",
    "Lost, late, FAILED Lost",
    "Pending, late, SUCCEEDED WaitForFirstConsumer",
    "Pending, now, WAITING Pending",
    "Pending, typo, WAITING NoStorageClass",
    "Pending, null, FAILED AmbiguousStorageClass"
  })
  void claims(String phase, String storageClass, String expected) {
    String yaml =
        """
        metadata: {name: %s, annotations: {storageclass.kubernetes.io/is-default-class: "true"}}
        volumeBindingMode: %s
        """;
    var classes =
        List.of(
            parse(StorageClass.class, yaml.formatted("late", "WaitForFirstConsumer")),
            parse(StorageClass.class, yaml.formatted("now", "Immediate")));
    var claim =
        parse(
            PersistentVolumeClaim.class,
            "metadata: {name: c}\nspec: {storageClassName: %s}\nstatus: {phase: %s}"
                .formatted(storageClass, phase));
    assertThat(brief(claim, around().withStorageClasses(classes))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "v1, Pod, Pod",
    "apps/v1, StatefulSet, StatefulSet",
    "autoscaling/v2, HorizontalPodAutoscaler, HorizontalPodAutoscaler",
    "zonestack.io/v1, ZoneStack, ZoneStack",
    "zonestack.io/v1, ZoneAutoscaler, ZoneAutoscaler",
    "example.com/v1, StatefulSet, GenericKubernetesResource",
    "v1, GenericKubernetesResource, GenericKubernetesResource"
  })
  void aKindIsReadAsItsModelClassOnlyInItsOwnGroup(String apiVersion, String kind, String type) {
    assertThat(Verdicts.typeOf(apiVersion, kind).getSimpleName()).isEqualTo(type);
  }

  @Test
  void aServiceOfAWorkloadAtZeroNeedsNoPods() {
    var service =
        parse(
            Service.class,
            "metadata: {}\nspec: {selector: {loki.grafana.com/zone-aware: enabled}}");
    assertThat(brief(service, around().with(List.of(set("db", 0, 0, 0)))))
        .isEqualTo("SUCCEEDED Available");
    assertThat(brief(service, around().with(List.of(set("db", 1, 0, 0)))))
        .isEqualTo("WAITING NoPods");
  }

  @Test
  void anOnDeleteSetNeedsEveryPodUpdatedAndReady() {
    assertThat(brief(set("db", 3, 3, 3), around())).isEqualTo("SUCCEEDED Ready");
    assertThat(brief(set("db", 3, 3, 2), around())).isEqualTo("WAITING Progressing");
    assertThat(brief(set("db", 3, 2, 3), around())).isEqualTo("WAITING Progressing");
  }

  @Test
  void aSetWaitsWhileStalePausedOrDueToShrink() {
    var edited = set("db", 3, 3, 3);
    edited.getMetadata().setGeneration(3L);
    assertThat(brief(edited, around(crashing(ready("db-0", "a")))))
        .isEqualTo("WAITING NotObserved");
    var paused = set("db", 3, 3, 1);
    paused.getMetadata().getAnnotations().put(Keys.PAUSED, "true");
    assertThat(brief(paused, around())).isEqualTo("WAITING Paused");
    var shrinking = set("db", 3, 3, 3);
    shrinking.getMetadata().getAnnotations().put(Keys.DESIRED_REPLICAS, "2");
    assertThat(brief(shrinking, around())).isEqualTo("WAITING Downscaling");
  }

  @Test
  void aPartitionLowersTheBar() {
    var canary = set("db", 3, 3, 1);
    canary
        .getSpec()
        .getUpdateStrategy()
        .setRollingUpdate(new RollingUpdateStatefulSetStrategy(null, 2));
    assertThat(brief(canary, around())).isEqualTo("SUCCEEDED Ready");
  }

  @Test
  void onlyItsOwnUpdatedPodsFailASet() {
    var set = set("db", 2, 1, 1);
    assertThat(Verdicts.of(set, around(ready("db-0", "a"), crashing(ready("db-1", "b")))))
        .isEqualTo(
            Verdict.failed(
                "CrashLoopBackOff",
                "1/2 ready, 1/2 updated: pod db-1: container app keeps crashing"));
    assertThat(brief(set, around(outdated(crashing(ready("db-1", "b"))))))
        .isEqualTo("WAITING CrashLoopBackOff");
    assertThat(brief(set, around(crashing(ready("db-other-1", "b")))))
        .isEqualTo("WAITING Progressing");
  }

  @Test
  void aDeploymentSucceedsOnlyOnceItsOldPodsAreGone() {
    assertThat(brief(deployment("web", 2, 2, 2, 2), around())).isEqualTo("SUCCEEDED Ready");
    assertThat(brief(deployment("web", 2, 4, 2, 2), around())).isEqualTo("WAITING Progressing");
  }

  @Test
  void aDeploymentFailsOnlyWhenAllItsNewestPodsHave() {
    var web = deployment("web", 2, 3, 1, 2);
    var broken = crashing(ready("web-1", "a"));
    assertThat(brief(web, around(broken, outdated(ready("web-2", "b")))))
        .isEqualTo("FAILED CrashLoopBackOff");
    assertThat(brief(web, around(broken, ready("web-2", "b"))))
        .isEqualTo("WAITING CrashLoopBackOff");
    assertThat(brief(web, around(outdated(broken)))).isEqualTo("WAITING Progressing");
  }

  @Test
  void aMissedProgressDeadlineIsNoFailure() {
    var web = deployment("web", 2, 2, 1, 2);
    web.getStatus().getConditions().get(0).setReason(Verdict.DEADLINE_EXCEEDED);
    assertThat(brief(web, around())).isEqualTo("WAITING ProgressDeadlineExceeded");
  }

  /** An object of generation 2, with conditions written as {@code Type=Status/Reason}. */
  private static <T extends HasMetadata> T withConditions(
      Class<T> kind, int observed, String conditions) {
    String list =
        Arrays.stream(conditions.split(" "))
            .filter(condition -> !condition.isEmpty())
            .map(c -> "{type: %s, status: '%s', reason: %s}".formatted((Object[]) c.split("[=/]")))
            .collect(Collectors.joining(", "));
    return parse(
        kind,
        "metadata: {name: x, generation: 2}\nstatus: {observedGeneration: %d, conditions: [%s]}"
            .formatted(observed, list));
  }
}
