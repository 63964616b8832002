package io.zonestack.admission;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.kube.Json;
import io.zonestack.kube.Kind;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.kube.controller.WorkQueue;
import io.zonestack.kube.watch.Cache;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The operator's webhooks: features add theirs, every replica serves, and the leader registers. */
public final class Webhooks implements AutoCloseable {
  /** The webhook that gives pods their zones, in namespaces that it lists by name. */
  public static final String BINDING = "binding.zonestack.io";

  /** The same, in namespaces that opt in by their label. */
  public static final String BINDING_OPT_IN = "binding-opt-in.zonestack.io";

  /** The webhook that guards evictions. */
  public static final String EVICTION = "eviction.zonestack.io";

  private static final Logger LOG = LoggerFactory.getLogger(Webhooks.class);
  private static final String KEY = "configurations";

  private final OperatorContext context;
  private final @Nullable Endpoint endpoint;
  private final List<Hook> hooks = new CopyOnWriteArrayList<>();
  private final List<Cache<?>> needs = new CopyOnWriteArrayList<>();
  private final @Nullable Configurations configurations;
  private volatile @Nullable Certificates certificates;
  private volatile @Nullable WorkQueue<String> queue;
  private @Nullable WebhookServer server;

  /** With no endpoint nothing is served, and what this install registered before is removed. */
  public Webhooks(OperatorContext context, @Nullable Endpoint endpoint) {
    this.context = context;
    this.endpoint = endpoint;
    this.configurations = endpoint == null ? null : new Configurations(context.watches());
  }

  public boolean isEnabled() {
    return endpoint != null;
  }

  /**
   * Adds a hook, before {@link #start}. Nothing is registered until the caches that its match reads
   * have synced, or a restart would briefly unregister it.
   */
  public void add(Hook hook, List<Cache<?>> matchReads) {
    hooks.add(hook);
    needs.addAll(matchReads);
  }

  /** Some hook's match may have changed. Cheap: nothing is written unless it has. */
  public void changed() {
    WorkQueue<String> started = queue;
    if (started != null) {
      started.add(KEY);
    }
  }

  /** The named webhook, if the API server has it. */
  public Optional<Registered> registered(String name) {
    return configurations == null ? Optional.empty() : configurations.webhook(name);
  }

  /** The caches that {@link #registered} reads. */
  public List<Cache<?>> caches() {
    return configurations == null ? List.of() : configurations.caches();
  }

  /** Runs the listener whenever a registration changes. It must not block. */
  public void onRegistered(Runnable listener) {
    if (configurations != null) {
      configurations.onChange(listener);
    }
  }

  /** Whether this replica can answer the API server. */
  public boolean isReady() {
    Certificates started = certificates;
    return endpoint == null || (started != null && started.isServing());
  }

  /** Throws {@link SecondInstallException} if another install has registered. */
  public void refuseSecondInstall() {
    for (Kind kind : List.of(Configurations.MUTATING, Configurations.VALIDATING)) {
      Optional<String> rival =
          readIfPermitted(kind)
              .flatMap(live -> Configurations.rival(context.rest(), live, context.scope().home()));
      if (rival.isPresent()) {
        throw new SecondInstallException(rival.get());
      }
    }
  }

  /**
   * Starts serving.
   *
   * @param owner the owner reference for the configurations, if they are to have one
   * @param fatal told if another install turns up
   */
  public void start(Supplier<Optional<ObjectNode>> owner, Consumer<SecondInstallException> fatal)
      throws IOException {
    if (endpoint == null || configurations == null) {
      queue = context.leaderQueue("webhooks", 1, List.of(), unused -> unregister());
    } else {
      Certificates keeper = new Certificates(context, endpoint, configurations);
      server = new WebhookServer(endpoint, keeper.keys(), hooks, context.metrics());
      certificates = keeper;
      Registrar registrar = new Registrar(context, endpoint, configurations, owner);
      needs.addAll(configurations.caches());
      needs.add(keeper.cache());
      queue =
          context.leaderQueue("webhooks", 1, needs, unused -> register(keeper, registrar, fatal));
      keeper.onChange(this::changed);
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
      Certificates keeper, Registrar registrar, Consumer<SecondInstallException> fatal) {
    ServingCertificate identity = keeper.renew();
    String bundle = keeper.bundle(identity);
    Map<Boolean, List<Hook>> guards = hooks.stream().collect(Collectors.groupingBy(Hook::isGuard));
    try {
      registrar.register(Configurations.MUTATING, guards.getOrDefault(false, List.of()), bundle);
      registrar.register(Configurations.VALIDATING, guards.getOrDefault(true, List.of()), bundle);
    } catch (SecondInstallException e) {
      fatal.accept(e);
    }
    WorkQueue<String> started = requireNonNull(queue);
    started.addAfter(KEY, Duration.between(context.clock().instant(), identity.renewAt()));
    started.addAfter(KEY, Duration.ofMinutes(1));
  }

  /** Guards that nobody serves would refuse every drain. */
  private void unregister() {
    for (Kind kind : List.of(Configurations.MUTATING, Configurations.VALIDATING)) {
      JsonNode metadata = readIfPermitted(kind).orElseGet(Json::object).path("metadata");
      if (metadata
          .path("annotations")
          .path(Configurations.INSTALL)
          .asText("")
          .equals(context.scope().home())) {
        context
            .leaderRest()
            .delete(kind, Configurations.KEY, metadata.path("uid").asText(), "Background");
        LOG.info("Removed the {}, since webhooks are off", kind.kind());
      }
    }
  }

  /** An install without webhooks may have been denied the right to read their configurations. */
  private Optional<ObjectNode> readIfPermitted(Kind kind) {
    try {
      return context.rest().get(kind, Configurations.KEY);
    } catch (KubernetesClientException e) {
      if (e.getCode() == 403 && endpoint == null) {
        return Optional.empty();
      }
      throw e;
    }
  }
}
