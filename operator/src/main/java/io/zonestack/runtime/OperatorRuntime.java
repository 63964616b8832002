package io.zonestack.runtime;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.zonestack.admission.SecondInstallException;
import io.zonestack.admission.Webhooks;
import io.zonestack.autoscale.ZoneAutoscalerReconciler;
import io.zonestack.guard.Guard;
import io.zonestack.install.ClusterRoleOwner;
import io.zonestack.install.Installation;
import io.zonestack.kube.Kind;
import io.zonestack.kube.Rest;
import io.zonestack.kube.Threads;
import io.zonestack.kube.controller.Controller;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.kube.controller.WorkQueue;
import io.zonestack.loki.LokiClient;
import io.zonestack.rules.RulesController;
import io.zonestack.stack.StackController;
import io.zonestack.zonelabel.ZoneLabelController;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One replica of the operator. It starts the controllers, tells them who leads, and stops them. */
public final class OperatorRuntime {
  private static final Logger LOG = LoggerFactory.getLogger(OperatorRuntime.class);

  /** A Service keeps sending calls to a terminating pod until every node has heard of it. */
  private static final Duration DRAIN = Duration.ofSeconds(5);

  /** A webhook may be waiting while a client certificate is read. */
  private static final Duration SECRET_READ = Duration.ofSeconds(1);

  private static final int START_ATTEMPTS = 20;

  /** With the default poll interval, rules are compared with Loki every five minutes. */
  private static final int POLLS_PER_RULE_RESYNC = 30;

  private final OperatorSettings settings;
  private final PrometheusMeterRegistry metrics =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final OperatorContext context;
  private final Webhooks webhooks;
  private final List<Controller> controllers = new CopyOnWriteArrayList<>();
  private final CompletableFuture<RuntimeException> fatal = new CompletableFuture<>();
  private volatile boolean serving;
  private boolean leading;

  public OperatorRuntime(KubernetesClient client, OperatorSettings settings) {
    this.settings = settings;
    this.context = new OperatorContext(client, settings.context(), metrics, Clock.systemUTC());
    this.webhooks = new Webhooks(context, settings.webhooks());
  }

  /**
   * Runs the operator. A signal ends the process through a shutdown hook, so this method ends only
   * by throwing.
   *
   * @throws SecondInstallException if the cluster has another install, now or later
   */
  public void run() {
    Runtime.getRuntime().addShutdownHook(new Thread(this::stop, "stop"));
    try {
      // Pods may be waiting for their zones, so that controller starts first.
      start(List.of(new ZoneLabelController(context, webhooks, settings.stacks().allowedLabels())));
      refuseSecondInstall();
      context.leadership().start();
      // Give it up to a second alone: the others open two dozen watches, which would slow it down.
      context.nodes().synced().completeOnTimeout(null, 1, TimeUnit.SECONDS).join();
      Rest quick = context.rest().within(SECRET_READ);
      LokiClient loki = new LokiClient(secret -> quick.get(Kind.SECRET, secret), context.clock());
      Guard guard = new Guard(context, webhooks, loki, settings.zoneTrackerUrl());
      start(
          List.of(
              new StackController(context, webhooks, guard, loki, settings.stacks()),
              guard,
              new RulesController(
                  context,
                  loki,
                  settings.stacks().tokenReviewNamespaces(),
                  settings.stacks().poll().multipliedBy(POLLS_PER_RULE_RESYNC)),
              ZoneAutoscalerReconciler.controller(context, settings.memberClusters())));
      HeapKeeper.start();
      serve();
    } catch (Exception | Error e) {
      fatal.completeExceptionally(e);
      throw e;
    }
    serving = true;
    String home = context.scope().home();
    LOG.info("zonestack {} is running in the namespace {}", Installation.VERSION, home);
    throw fatal.join();
  }

  private void start(List<Controller> more) {
    controllers.addAll(more);
    more.forEach(Controller::start);
  }

  private void serve() {
    Gauge.builder("zonestack.leader", () -> context.leadership().isLeader() ? 1 : 0)
        .description("1 on the replica that leads")
        .register(metrics);
    new ProbeServer(this::livenessFaults, this::readinessFaults, metrics::scrape)
        .listen(settings.probes());
    webhooks.start(new ClusterRoleOwner(context, settings.clusterRole()), fatal::complete);
    WorkQueue<String> roles =
        context.queue("leadership", 1, List.of(), unused -> announceLeadership());
    context.leadership().onChange(() -> roles.add("role"));
    roles.add("role");
  }

  /** Retries while the API server is busy or starting, as a crash loop would block evictions. */
  private void refuseSecondInstall() {
    for (int attempt = 1; ; attempt++) {
      try {
        webhooks.refuseSecondInstall();
        return;
      } catch (KubernetesClientException e) {
        if (attempt == START_ATTEMPTS || e.getCode() == 401) {
          throw e;
        }
        Threads.pause(Duration.ofSeconds(1));
      }
    }
  }

  private void announceLeadership() {
    boolean leads = context.leadership().isLeader();
    if (leads != leading) {
      controllers.forEach(leads ? Controller::lead : Controller::follow);
      leading = leads;
    }
  }

  private List<String> livenessFaults() {
    return context.watches().silent().stream()
        .map(watch -> "the watch of " + watch + " has gone silent")
        .toList();
  }

  private List<String> readinessFaults() {
    List<String> faults = new ArrayList<>();
    if (!serving) {
      faults.add("starting or stopping");
    }
    context.watches().unsynced().forEach(watch -> faults.add("still listing " + watch));
    webhooks.whyNotReady().ifPresent(faults::add);
    return faults;
  }

  private void stop() {
    serving = false;
    context.leadership().close();
    LOG.info("Stopping");
    if (settings.inCluster() && webhooks.isEnabled() && !fatal.isDone()) {
      Threads.pause(DRAIN);
    }
    webhooks.close();
    controllers.forEach(Controller::close);
    context.close();
    if (!fatal.isDone()) {
      // A requested stop is not a failure, but the JVM would exit with 143 after SIGTERM.
      Runtime.getRuntime().halt(0);
    }
  }
}
