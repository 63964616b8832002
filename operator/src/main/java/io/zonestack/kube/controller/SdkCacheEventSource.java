package io.zonestack.kube.controller;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.inbound.SimpleInboundEventSource;
import io.zonestack.kube.Key;
import io.zonestack.kube.Threads;
import io.zonestack.kube.watch.Cache;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * An SDK event source that is fed by our own caches, in place of an {@code InformerEventSource}.
 * Make it once and return it from {@code prepareEventSources} in every term.
 */
public final class SdkCacheEventSource<P extends HasMetadata> extends SimpleInboundEventSource<P> {
  /** Changes come in bursts. Those within this time cause one reconcile. */
  private static final Duration BURST = Duration.ofMillis(50);

  private final Set<Key> pending = ConcurrentHashMap.newKeySet();

  public SdkCacheEventSource(String name) {
    super(name);
  }

  /** Reconciles the primary resource of each object that changes: both, if it changes owner. */
  public <V> void watch(Cache<V> cache, BiFunction<Key, ? super V, Key> toPrimary) {
    cache.onChange(
        (key, before, after) ->
            Stream.of(before, after)
                .filter(Objects::nonNull)
                .forEach(value -> trigger(toPrimary.apply(key, value))));
  }

  /** Reconciles a resource soon. Nothing is kept between terms, as each starts on all resources. */
  public void trigger(Key primary) {
    if (isRunning() && pending.add(primary)) {
      var unused = Threads.after(BURST, () -> fire(primary));
    }
  }

  private void fire(Key primary) {
    pending.remove(primary);
    propagateEvent(new ResourceID(primary.name(), primary.namespace()));
  }
}
