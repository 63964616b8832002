package io.zonestack.cli;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.zonestack.admission.Endpoint;
import io.zonestack.admission.SecondInstallException;
import io.zonestack.admission.Webhooks;
import io.zonestack.install.Installation;
import io.zonestack.kube.controller.Controller;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.kube.controller.WorkQueue;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One running operator: starts the features, tells them who leads, and stops them in order. */
final class OperatorRuntime {
  private static final Logger LOG = LoggerFactory.getLogger(OperatorRuntime.class);

  /** A Service keeps sending calls to a terminating pod until every node has heard of it. */
  private static final Duration DRAIN = Duration.ofSeconds(5);

  private static final int START_ATTEMPTS = 20;

  /** The settings of {@code run}, checked. */
  record Settings(
      OperatorContext.Settings cluster,
      InetSocketAddress http,
      @Nullable Endpoint webhooks,
      @Nullable String clusterRole,
      boolean inCluster) {}

  private final Settings settings;
  private final PrometheusMeterRegistry metrics =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final OperatorContext context;
  private final Webhooks webhooks;
  private final List<Controller> features = new CopyOnWriteArrayList<>();
  private final CompletableFuture<String> fatal = new CompletableFuture<>();
  private volatile boolean serving;
  private boolean leading;

  OperatorRuntime(KubernetesClient client, Settings settings) {
    this.settings = settings;
    this.context = new OperatorContext(client, settings.cluster(), metrics, Clock.systemUTC());
    this.webhooks = new Webhooks(context, settings.webhooks());
  }

  /**
   * Returns only by throwing; a signal ends the process through its shutdown hook.
   *
   * @param labeller the feature that pods may be waiting for, which gets a head start
   */
  void run(
      BiFunction<OperatorContext, Webhooks, Controller> labeller,
      BiFunction<OperatorContext, Webhooks, List<Controller>> others) {
    Runtime.getRuntime().addShutdownHook(new Thread(this::stop, "stop"));
    try {
      start(List.of(labeller.apply(context, webhooks)));
      refuseSecondInstall();
      context.leadership().start();
      // Two dozen more connections and their classes would compete with the first lists.
      context.nodes().synced().completeOnTimeout(null, 1, TimeUnit.SECONDS).join();
      start(others.apply(context, webhooks));
      serve();
    } catch (RuntimeException e) {
      fatal.complete(String.valueOf(e.getMessage()));
      throw e;
    }
    HeapKeeper.start();
    serving = true;
    LOG.info(
        "zonestack {} is running in the namespace {}",
        Installation.VERSION,
        context.scope().home());
    throw new CliException(CliException.FAILED, fatal.join());
  }

  private void start(List<Controller> more) {
    features.addAll(more);
    more.forEach(Controller::start);
  }

  private void serve() {
    Gauge.builder("zonestack.leader", () -> context.leadership().isLeader() ? 1 : 0)
        .description("1 on the replica that leads")
        .register(metrics);
    listen(
        "--http-port",
        settings.http(),
        () -> new ProbeServer(settings.http(), this::dead, this::unready, metrics::scrape));
    Endpoint endpoint = settings.webhooks();
    listen(
        "--webhook-port",
        endpoint == null ? null : endpoint.listen(),
        () ->
            webhooks.start(
                new RoleOwner(context, settings.clusterRole()),
                rival -> fatal.complete(rival.getMessage())));
    WorkQueue<String> roles =
        context.queue("leadership", 1, List.of(), unused -> followLeadership());
    context.leadership().onChange(() -> roles.add("role"));
    roles.add("role");
  }

  /** Rides out an API server that is busy or starting: a crash loop would keep the guards shut. */
  private void refuseSecondInstall() {
    for (int attempt = 1; ; attempt++) {
      try {
        webhooks.refuseSecondInstall();
        return;
      } catch (SecondInstallException e) {
        throw new CliException(CliException.FAILED, String.valueOf(e.getMessage()));
      } catch (KubernetesClientException e) {
        if (attempt == START_ATTEMPTS || e.getCode() == 401) {
          throw e;
        }
        pause(Duration.ofSeconds(1));
      }
    }
  }

  private static void pause(Duration duration) {
    try {
      Thread.sleep(duration.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void followLeadership() {
    boolean leads = context.leadership().isLeader();
    if (leads != leading) {
      features.forEach(leads ? Controller::lead : Controller::follow);
      leading = leads;
    }
  }

  private List<String> dead() {
    return context.watches().silent().stream()
        .map(watch -> "the watch of " + watch + " has gone silent")
        .toList();
  }

  private List<String> unready() {
    List<String> faults = new ArrayList<>();
    if (!serving) {
      faults.add("starting or stopping");
    }
    context.watches().unsynced().forEach(watch -> faults.add("still listing " + watch));
    if (!webhooks.isReady()) {
      faults.add("the webhooks are not registered with this replica's certificate");
    }
    return faults;
  }

  private void stop() {
    serving = false;
    context.leadership().close();
    LOG.info("Stopping");
    if (settings.inCluster() && webhooks.isEnabled() && !fatal.isDone()) {
      pause(DRAIN);
    }
    webhooks.close();
    features.forEach(Controller::close);
    context.close();
    if (!fatal.isDone()) {
      // Being asked to stop is no failure, though the JVM would exit with the signal's number.
      Runtime.getRuntime().halt(0);
    }
  }

  private static void listen(String flag, @Nullable InetSocketAddress address, Listening start) {
    try {
      start.run();
    } catch (BindException e) {
      throw new CliException(
          "cannot listen on " + address + " (" + e.getMessage() + "); choose another " + flag);
    } catch (IOException e) {
      throw new CliException(String.valueOf(e.getMessage()));
    }
  }

  private interface Listening {
    void run() throws IOException;
  }
}
