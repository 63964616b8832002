package io.zonestack.admission;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.kube.Json;
import io.zonestack.kube.Kind;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.kube.controller.WorkQueue;
import io.zonestack.kube.watch.Cache;
import io.zonestack.pki.ServingCertificate;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The operator's webhooks. Controllers add hooks; every replica serves; the leader registers. */
public final class Webhooks implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Webhooks.class);
  private static final String KEY = "configurations";

  private final OperatorContext context;
  private final @Nullable WebhookSettings settings;
  private final List<Hook> hooks = new CopyOnWriteArrayList<>();
  private final List<Cache<?>> needs = new CopyOnWriteArrayList<>();
  private final @Nullable WebhookConfigurations configurations;
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
  private volatile @Nullable CertificateRotation certificates;
  private volatile @Nullable OwnerHandover handover;
  private volatile @Nullable ReachabilityProbe probe;
  private volatile @Nullable WorkQueue<String> queue;
  private @Nullable WebhookServer server;

  /** With null settings nothing is served, and what this install registered earlier is removed. */
  public Webhooks(OperatorContext context, @Nullable WebhookSettings settings) {
    this.context = context;
    this.settings = settings;
    this.configurations = settings == null ? null : new WebhookConfigurations(context.watches());
  }

  public boolean isEnabled() {
    return settings != null;
  }

  /**
   * Adds a hook, before {@link #start}. Nothing is registered until the caches that its match reads
   * have synced, because a restart would otherwise unregister the hook for a moment.
   */
  public void add(Hook hook, List<Cache<?>> matchReads) {
    hooks.add(hook);
    needs.addAll(matchReads);
  }

  /** Reports that a hook's match may have changed. Nothing is written unless it really has. */
  public void changed() {
    WorkQueue<String> started = queue;
    if (started != null) {
      started.add(KEY);
    }
  }

  /** Returns the named webhook, if the API server has it. */
  public Optional<Registered> registered(String name) {
    return configurations == null ? Optional.empty() : configurations.webhook(name);
  }

  /** Returns the caches that {@link #registered} reads. */
  public List<Cache<?>> caches() {
    return configurations == null ? List.of() : configurations.caches();
  }

  /**
   * Runs the listener whenever a registration or {@link #unreachable} changes. It must not block.
   */
  public void onChange(Runnable listener) {
    listeners.add(listener);
    if (configurations != null) {
      configurations.onChange(listener);
    }
  }

  /** Says why the API server cannot reach the webhooks, if it cannot. Only the leader knows. */
  public Optional<String> unreachable() {
    return Optional.ofNullable(probe).flatMap(ReachabilityProbe::problem);
  }

  /** Returns why this replica cannot yet answer the API server, or take an older one's place. */
  public Optional<String> whyNotReady() {
    CertificateRotation started = certificates;
    OwnerHandover owners = handover;
    if (settings != null && (started == null || !started.isServing())) {
      return Optional.of("the webhooks are not registered with this replica's certificate");
    }
    if (owners != null && !owners.isDone()) {
      return Optional.of("this release's ClusterRole does not own the webhook configurations yet");
    }
    return Optional.empty();
  }

  /** Throws {@link SecondInstallException} if another install has registered. */
  public void refuseSecondInstall() {
    for (Kind kind : WebhookConfigurations.KINDS) {
      readIfPermitted(kind)
          .ifPresent(live -> WebhookConfigurations.refuseOtherInstall(context, live));
    }
  }

  /**
   * Starts serving.
   *
   * @param fatal is called if another install registers its webhooks later
   */
  public void start(ConfigurationOwner owner, Consumer<SecondInstallException> fatal) {
    if (settings == null || configurations == null) {
      queue = context.leaderQueue("webhooks", 1, List.of(), unused -> unregister());
    } else {
      var reachability = new ReachabilityProbe(context, () -> listeners.forEach(Runnable::run));
      probe = reachability;
      add(reachability.hook(), List.of(context.namespaces()));
      configurations.onChange(reachability::probeSoon);
      server = new WebhookServer(settings, hooks, context.metrics());
      handover = owner.isPerRelease() ? new OwnerHandover(context, configurations, owner) : null;
      CertificateRotation rotation =
          new CertificateRotation(context, settings, configurations, server::serve);
      certificates = rotation;
      Registrar registrar = new Registrar(context, settings, configurations, owner);
      needs.addAll(configurations.caches());
      needs.add(rotation.cache());
      queue =
          context.leaderQueue("webhooks", 1, needs, unused -> register(rotation, registrar, fatal));
      rotation.onChange(this::changed);
      configurations.onChange(this::changed);
    }
    changed();
  }

  @Override
  public void close() {
    if (server != null) {
      server.close();
    }
  }

  private void register(
      CertificateRotation rotation, Registrar registrar, Consumer<SecondInstallException> fatal) {
    ServingCertificate certificate = rotation.renew();
    String bundle = rotation.caBundle(certificate);
    WorkQueue<String> started = requireNonNull(queue);
    try {
      for (Kind kind : WebhookConfigurations.KINDS) {
        registrar
            .register(kind, hooks, bundle)
            .ifPresent(
                later -> started.addAfter(KEY, Duration.between(context.clock().instant(), later)));
      }
    } catch (SecondInstallException e) {
      fatal.accept(e);
    }
    started.addAfter(KEY, Duration.between(context.clock().instant(), certificate.renewAt()));
    started.addAfter(KEY, Duration.ofMinutes(1));
  }

  /** Removes our configurations, because a guard that nobody serves would refuse every drain. */
  private void unregister() {
    for (Kind kind : WebhookConfigurations.KINDS) {
      ObjectNode live = readIfPermitted(kind).orElseGet(Json::object);
      if (WebhookConfigurations.installNamespace(live).equals(context.scope().home())) {
        String uid = live.at("/metadata/uid").asText();
        context.leaderRest().delete(kind, WebhookConfigurations.KEY, uid, "Background");
        LOG.info("Removed the {}, since webhooks are off", kind.kind());
      }
    }
  }

  /** An install without webhooks may have been denied the right to read their configurations. */
  private Optional<ObjectNode> readIfPermitted(Kind kind) {
    try {
      return context.rest().get(kind, WebhookConfigurations.KEY);
    } catch (KubernetesClientException e) {
      if (e.getCode() == 403 && settings == null) {
        return Optional.empty();
      }
      throw e;
    }
  }
}
