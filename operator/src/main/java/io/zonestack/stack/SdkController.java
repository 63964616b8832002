package io.zonestack.stack;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.OperatorException;
import io.javaoperatorsdk.operator.processing.retry.GenericRetry;
import io.zonestack.kube.controller.OperatorContext;
import java.time.Duration;

/** The Java Operator SDK's controller for stacks, for one term of one leader. */
final class SdkController implements AutoCloseable {
  private static final int WORKERS = 4;

  private final StackReconciler reconciler;
  private final Operator operator;

  /** Lists the stacks and starts on them. {@code broken} runs if the SDK's informer gives up. */
  SdkController(StackReconciliation.Shared shared, ConditionGauges gauges, Runnable broken) {
    OperatorContext context = shared.context();
    reconciler = new StackReconciler(shared, gauges);
    context.client().getKubernetesSerialization().registerKubernetesResource(StackHandle.class);
    operator =
        new Operator(
            settings ->
                settings
                    .withKubernetesClient(context.leaderClient())
                    .withCloseClientOnStop(false)
                    .withConcurrentReconciliationThreads(WORKERS)
                    .withReconciliationTerminationTimeout(Duration.ZERO)
                    .withInformerStoppedHandler(
                        (informer, failure) -> {
                          if (failure != null) {
                            broken.run();
                          }
                        }));
    operator.register(
        reconciler,
        settings -> {
          settings
              .withRetry(
                  new GenericRetry()
                      .setInitialInterval(50)
                      .setIntervalMultiplier(1.15)
                      .setMaxInterval(10_000)
                      .withoutMaxAttempts())
              .withReconciliationMaxInterval(Duration.ofMinutes(10));
          if (!context.scope().isClusterWide()) {
            settings.settingNamespaces(context.scope().watched());
          }
        });
    try {
      operator.start();
    } catch (OperatorException e) {
      throw new KubernetesClientException("the stack controller could not list stacks", e);
    }
  }

  StackReconciler reconciler() {
    return reconciler;
  }

  @Override
  public void close() {
    operator.stop();
  }
}
