package io.zonestack.zonelabel;

import io.zonestack.admission.Match;
import io.zonestack.api.Keys;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.kube.watch.Cache;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Selects the namespaces for which the API server calls the binding webhook. */
final class BindingNamespaces {
  /** A namespace stays selected this long after its last pod, so that a replacement is covered. */
  private static final Duration LINGER = Duration.ofMinutes(10);

  private static final List<String> RESOURCES = List.of("pods/binding", "bindings");

  private final OperatorContext context;
  private final Cache<ZonePod> pods;
  private final Map<String, Instant> lastSeen = new ConcurrentHashMap<>();

  BindingNamespaces(OperatorContext context, Cache<ZonePod> pods) {
    this.context = context;
    this.pods = pods;
  }

  void onChange(Runnable changed) {
    pods.onChange(
        (key, before, after) -> {
          if (lastSeen.put(key.namespace(), context.clock().instant()) == null) {
            changed.run();
          }
        });
    context.stacks().onChange((key, before, after) -> changed.run());
    context.namespaces().onChange((key, before, after) -> changed.run());
  }

  List<Cache<?>> reads() {
    return List.of(pods, context.stacks(), context.namespaces());
  }

  /**
   * Lists the namespaces that hold a stack or a zone-aware pod. An operator that watches only some
   * namespaces also lists those that opt in by label, since a label selector would reach others.
   */
  Optional<Match> byName() {
    Instant expired = context.clock().instant().minus(LINGER);
    lastSeen.values().removeIf(seen -> seen.isBefore(expired));
    Set<String> names = new HashSet<>(lastSeen.keySet());
    names.addAll(pods.namespaces());
    names.addAll(context.stacks().namespaces());
    context.scope().watched().stream().filter(this::optsIn).forEach(names::add);
    // Leave out what byLabel() covers. While the operator is down, each webhook that matches delays
    // a binding by two seconds.
    names.removeIf(name -> context.scope().isClusterWide() && optsIn(name));
    return names.isEmpty()
        ? Optional.empty()
        : Optional.of(Match.inNamespaces("CREATE", "", RESOURCES, names));
  }

  /** Selects the namespaces that opt in by label, which covers a new one from its first moment. */
  Optional<Match> byLabel() {
    return context.scope().isClusterWide()
        ? Optional.of(Match.inLabelled("CREATE", "", RESOURCES, Keys.NAMESPACE_ZONE_AWARE))
        : Optional.empty();
  }

  private boolean optsIn(String namespace) {
    Map<String, String> labels = context.namespaces().get("", namespace).orElse(Map.of());
    return Keys.ENABLED.equals(labels.get(Keys.NAMESPACE_ZONE_AWARE));
  }
}
