package io.zonestack.kube.controller;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.impl.BaseClient;
import io.fabric8.kubernetes.client.impl.KubernetesClientImpl;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.OperatorException;
import io.javaoperatorsdk.operator.api.config.ConfigurationServiceOverrider;
import io.javaoperatorsdk.operator.api.config.ControllerConfigurationOverrider;
import io.javaoperatorsdk.operator.api.monitoring.Metrics;
import io.javaoperatorsdk.operator.api.reconciler.Cleaner;
import io.javaoperatorsdk.operator.api.reconciler.ResourceCache;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.retry.GenericRetry;
import io.zonestack.api.Keys;
import io.zonestack.kube.Generation;
import io.zonestack.kube.Key;
import io.zonestack.kube.Threads;
import io.zonestack.kube.watch.Cache;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a reconciler in the Java Operator SDK while this replica leads. The SDK starts only once a
 * resource of the kind exists, so a missing CRD does no harm and an unused kind costs no memory.
 */
public class SdkController<P extends CustomResource<?, ?>> implements Controller {
  private static final Logger LOG = LoggerFactory.getLogger(SdkController.class);

  /** A page of a list is read into memory whole, and each resource may have 1 MiB or more. */
  private static final long PAGE_SIZE = 10;

  private enum Task {
    START,
    RESTART,
    CHECK_INFORMER
  }

  private record Running(Operator operator, ResourceCache<? extends HasMetadata> informer) {}

  /** A resource of which the SDK's informer has an outdated version, or none. */
  private record Lag(Key resource, Optional<String> informersVersion) {}

  private final OperatorContext context;
  private final SdkReconciler<P, ?> reconciler;
  private final Cache<Generation> resources;
  private final int workers;
  private final SdkCacheEventSource<P> specChanges = new SdkCacheEventSource<>("spec-changes");
  private final WorkQueue<Task> tasks;
  private @Nullable Running running;
  private Set<Lag> lags = Set.of();

  /**
   * Prepares the controller.
   *
   * @param resources our own cache of the reconciler's kind
   * @param needs other caches that must have synced before the first reconcile
   */
  public SdkController(
      OperatorContext context,
      SdkReconciler<P, ?> reconciler,
      Cache<Generation> resources,
      List<Cache<?>> needs,
      int workers) {
    this.context = context;
    this.reconciler = reconciler;
    this.resources = resources;
    this.workers = workers;
    List<Cache<?>> all = Stream.concat(needs.stream(), Stream.of(resources)).toList();
    this.tasks = context.queue(reconciler.name(), 1, all, this::run);
  }

  @Override
  public void start() {
    resources.onChange(
        (key, before, after) -> {
          if (after == null) {
            reconciler.forget(key);
            return;
          }
          // This repeats the SDK's own event, so that edits are applied while its informer stalls.
          specChanges.trigger(key);
          tasks.add(Task.START);
        });
  }

  @Override
  public void lead() {
    tasks.add(Task.START);
  }

  @Override
  public void follow() {
    tasks.add(Task.RESTART);
  }

  @Override
  public void close() {
    reconciler.forgetAll();
  }

  private synchronized void run(Task task) {
    Running sdk = running;
    if (sdk != null && (task == Task.RESTART || (task == Task.CHECK_INFORMER && isStalled(sdk)))) {
      running = null;
      lags = Set.of();
      sdk.operator().stop();
      reconciler.forgetAll();
    }
    if (running == null && context.leadership().isLeader() && !resources.namespaces().isEmpty()) {
      running = startSdk();
    }
    if (running != null) {
      tasks.addAfter(Task.CHECK_INFORMER, context.watches().period().dividedBy(2));
    }
  }

  /**
   * The SDK's informer takes up to ten minutes to replace a watch that has stalled. It counts as
   * stalled here if, at two checks in a row, it has not moved on a change that our cache has seen.
   */
  private boolean isStalled(Running sdk) {
    Set<Lag> found = new HashSet<>();
    resources.forEach(
        (key, latest) -> {
          ResourceID id = new ResourceID(key.name(), key.namespace());
          Optional<ObjectMeta> known = sdk.informer().get(id).map(HasMetadata::getMetadata);
          if (known.isEmpty()
              || !known.get().getUid().equals(latest.uid())
              || known.get().getGeneration() < latest.number()) {
            found.add(new Lag(key, known.map(ObjectMeta::getResourceVersion)));
          }
        });
    boolean stalled = !Collections.disjoint(lags, found);
    lags = found;
    if (stalled) {
      LOG.warn("The {} controller is restarted, because its watch has stalled", reconciler.name());
    }
    return stalled;
  }

  private Running startSdk() {
    Operator operator = new Operator(this::configureOperator);
    var controller =
        (io.javaoperatorsdk.operator.processing.Controller<P>)
            operator.register(reconciler, this::configureController);
    // fabric8 binds the objects in watch events only to the types that are registered.
    Class<P> type = controller.getConfiguration().getResourceClass();
    context.client().getKubernetesSerialization().registerKubernetesResource(type);
    controller.getEventSourceManager().registerEventSource(specChanges);
    try {
      operator.start();
    } catch (OperatorException e) {
      throw new KubernetesClientException("the SDK could not list the resources", e);
    }
    return new Running(operator, controller.getEventSourceManager().getControllerEventSource());
  }

  private void configureOperator(ConfigurationServiceOverrider settings) {
    KubernetesClient fenced = context.leaderClient();
    settings
        .withKubernetesClient(
            new KubernetesClientImpl(
                fenced.getHttpClient(),
                fenced.getConfiguration(),
                fenced.adapt(BaseClient.class)::getExecutor,
                new SdkSerialization()))
        .withCloseClientOnStop(false)
        .withMetrics(new FailureLog())
        .withExecutorService(Threads.pool(reconciler.name(), workers, new LinkedBlockingQueue<>()))
        .withReconciliationTerminationTimeout(Duration.ZERO)
        // Adding a finalizer by server-side apply would create a just deleted resource again.
        .withUseSSAToPatchPrimaryResource(!(reconciler instanceof Cleaner))
        .withInformerStoppedHandler(
            (informer, failure) -> {
              if (failure != null) {
                tasks.addAfter(Task.RESTART, Duration.ofSeconds(1));
              }
            });
  }

  private void configureController(ControllerConfigurationOverrider<P> settings) {
    settings
        .withName(reconciler.name())
        .withFieldManager(Keys.MANAGER)
        .withInformerListLimit(PAGE_SIZE)
        .withReconciliationMaxInterval(Duration.ofMinutes(10))
        .withRetry(
            new GenericRetry()
                .setInitialInterval(50)
                .setIntervalMultiplier(1.15)
                .setMaxInterval(10_000)
                .withoutMaxAttempts());
    if (!context.scope().isClusterWide()) {
      settings.settingNamespaces(context.scope().watched());
    }
  }

  /** Logs and counts what the SDK retries: a reconcile, a cleanup, or a write of its own. */
  private final class FailureLog implements Metrics {
    @Override
    public void failedReconciliation(
        HasMetadata resource, Exception failure, Map<String, Object> metadata) {
      String name = reconciler.name();
      Throwable cause = failure;
      while (cause instanceof OperatorException && cause.getCause() != null) {
        cause = cause.getCause();
      }
      if (WorkQueue.logRetry(name, Key.of(resource), cause, context.leadership().isLeader())) {
        context.errors(name).increment();
      }
    }
  }
}
