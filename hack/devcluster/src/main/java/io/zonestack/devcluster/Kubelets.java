package io.zonestack.devcluster;

import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.DeleteOptionsBuilder;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.zonestack.devcluster.PodStatuses.Fate;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Simulated kubelets. No container runs, but a pod that is bound to an existing node gets a
 * loopback address and turns Running and Ready, and a terminating pod is removed.
 *
 * <p>A container whose image name contains {@code crashloop} or {@code missing} fails that way, and
 * one whose {@code subPathExpr} names an empty variable is held. Rules change the rest. A rule
 * applies to present and future pods until it is closed; close it when the cluster is shared.
 */
public final class Kubelets implements AutoCloseable {
  /** A rule or listener in force. */
  public interface Registration extends AutoCloseable {
    @Override
    void close();
  }

  /** Hears of pods that start from now on, on the simulation's thread. */
  public interface Listener {
    /** Called with the pod's new status and address, just before the API server learns of them. */
    void started(Pod pod);

    /** Called once for each started pod, when it is removed. */
    default void stopped(Pod pod) {}
  }

  private enum Effect {
    START_DELAY,
    STOP_DELAY,
    UNREADY,
    IGNORE
  }

  private record Rule(Effect effect, Predicate<Pod> pods, Duration delay) {}

  /** What a kubelet remembers of one pod. */
  private static final class Sandbox {
    final String uid;
    final String address = Loopback.nextPodAddress();
    final Instant created = Instant.now();
    @Nullable Instant stopping;
    @Nullable Pod started;

    Sandbox(String uid) {
      this.uid = uid;
    }
  }

  private static final Duration UNTIL_CLOSED = Duration.ofDays(365);

  private final KubernetesClient client;
  private final SharedIndexInformer<Node> nodes;
  private final ControlLoop<Pod> loop;
  private final List<Rule> rules = new CopyOnWriteArrayList<>();
  private final List<Listener> listeners = new CopyOnWriteArrayList<>();
  private final Map<String, Sandbox> sandboxes = new HashMap<>();

  Kubelets(KubernetesClient client) {
    this.client = client;
    nodes = client.nodes().runnableInformer(0);
    var bound = client.pods().inAnyNamespace().withoutField("spec.nodeName", "");
    loop = new ControlLoop<>(bound.runnableInformer(0), this::sync);
  }

  void start() {
    nodes.addEventHandler(
        ControlLoop.onAnyChange(
            node ->
                loop.revisit(
                    pod -> node.getMetadata().getName().equals(pod.getSpec().getNodeName()))));
    nodes.exceptionHandler((started, error) -> started).run();
    loop.start();
  }

  /** Selects the pods of a namespace, for a rule. */
  public static Predicate<Pod> in(String namespace) {
    return pod -> namespace.equals(pod.getMetadata().getNamespace());
  }

  /** Selects a pod by name, and any later pod of that name, for a rule. */
  public static Predicate<Pod> named(String namespace, String name) {
    return in(namespace).and(pod -> name.equals(pod.getMetadata().getName()));
  }

  /** Keeps pods in ContainerCreating for this long after they are bound. The default is zero. */
  public Registration delayStart(Predicate<Pod> pods, Duration delay) {
    return add(new Rule(Effect.START_DELAY, pods, delay));
  }

  /** Keeps pods that have not started in ContainerCreating. */
  public Registration holdPending(Predicate<Pod> pods) {
    return delayStart(pods, UNTIL_CLOSED);
  }

  /** Keeps deleted pods terminating for this long. The default is zero. */
  public Registration delayTermination(Predicate<Pod> pods, Duration delay) {
    return add(new Rule(Effect.STOP_DELAY, pods, delay));
  }

  /** Keeps deleted pods terminating. */
  public Registration holdTerminating(Predicate<Pod> pods) {
    return delayTermination(pods, UNTIL_CLOSED);
  }

  /** Makes pods Running but not Ready. */
  public Registration holdUnready(Predicate<Pod> pods) {
    return add(new Rule(Effect.UNREADY, pods, Duration.ZERO));
  }

  /** Leaves pods' status to the caller. They are still removed when deleted. */
  public Registration ignore(Predicate<Pod> pods) {
    return add(new Rule(Effect.IGNORE, pods, Duration.ZERO));
  }

  public Registration listen(Listener listener) {
    listeners.add(listener);
    return () -> listeners.remove(listener);
  }

  private Registration add(Rule rule) {
    rules.add(rule);
    loop.revisit(rule.pods());
    return () -> {
      rules.remove(rule);
      loop.revisit(rule.pods());
    };
  }

  private void sync(String key, @Nullable Pod pod) {
    Sandbox known = sandboxes.get(key);
    if (known != null && (pod == null || !known.uid.equals(pod.getMetadata().getUid()))) {
      stop(known);
      sandboxes.remove(key);
    }
    if (pod == null) {
      return;
    }
    Sandbox sandbox = sandboxes.computeIfAbsent(key, k -> new Sandbox(pod.getMetadata().getUid()));
    if (pod.isMarkedForDeletion()) {
      terminate(key, pod, sandbox);
      return;
    }
    Node node = nodes.getStore().getByKey(pod.getSpec().getNodeName());
    boolean finished = List.of("Succeeded", "Failed").contains(pod.getStatus().getPhase());
    if (node != null && !finished && rule(Effect.IGNORE, pod).isEmpty()) {
      report(pod, sandbox, fate(key, pod, sandbox, Nodes.isLost(node)));
    }
  }

  private Fate fate(String key, Pod pod, Sandbox sandbox, boolean nodeLost) {
    if (sandbox.started == null
        && (nodeLost || isDelayed(key, rule(Effect.START_DELAY, pod), sandbox.created))) {
      return Fate.CREATING;
    }
    return nodeLost || rule(Effect.UNREADY, pod).isPresent() ? Fate.UNREADY : Fate.READY;
  }

  private void report(Pod pod, Sandbox sandbox, Fate fate) {
    String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    PodStatus status = PodStatuses.of(pod, fate, sandbox.address, now);
    if (status.equals(pod.getStatus())) {
      return;
    }
    Pod next = new PodBuilder(pod).withStatus(status).build();
    if (sandbox.started == null
        && status.getContainerStatuses().stream().allMatch(ContainerStatus::getStarted)) {
      sandbox.started = next;
      listeners.forEach(listener -> listener.started(next));
    }
    client.resource(next).updateStatus();
  }

  private void terminate(String key, Pod pod, Sandbox sandbox) {
    Instant since = sandbox.stopping == null ? Instant.now() : sandbox.stopping;
    sandbox.stopping = since;
    if (isDelayed(key, rule(Effect.STOP_DELAY, pod), since)) {
      return;
    }
    stop(sandbox);
    // The API server stores a grace period of 0 and then removes the pod, and can die in between.
    if (pod.getFinalizers().isEmpty()
        || !Long.valueOf(0).equals(pod.getMetadata().getDeletionGracePeriodSeconds())) {
      // The client's own delete can't carry both a grace period and a precondition.
      var options =
          new DeleteOptionsBuilder()
              .withGracePeriodSeconds(0L)
              .withNewPreconditions(null, sandbox.uid);
      String path = "/api/v1/namespaces/" + key.replace("/", "/pods/");
      client.raw(path, "DELETE", options.build());
    }
  }

  private void stop(Sandbox sandbox) {
    Pod pod = sandbox.started;
    sandbox.started = null;
    if (pod != null) {
      listeners.forEach(listener -> listener.stopped(pod));
    }
  }

  /** The longest delay among the rules of this effect that select the pod, if any does. */
  private Optional<Duration> rule(Effect effect, Pod pod) {
    return rules.stream()
        .filter(rule -> rule.effect() == effect && rule.pods().test(pod))
        .map(Rule::delay)
        .max(Comparator.naturalOrder());
  }

  private boolean isDelayed(String key, Optional<Duration> delay, Instant since) {
    Instant now = Instant.now();
    Optional<Instant> until = delay.map(since::plus).filter(now::isBefore);
    until.ifPresent(end -> loop.revisitAfter(key, Duration.between(now, end)));
    return until.isPresent();
  }

  @Override
  public void close() {
    loop.close();
    nodes.close();
  }
}
