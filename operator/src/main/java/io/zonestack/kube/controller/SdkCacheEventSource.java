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

  /**
   * While many resources change at once, each waits this much longer for every other. Otherwise the
   * workers would go round and round, and load the API server with states that are soon outdated.
   */
  private static final Duration PER_OTHER = Duration.ofMillis(100);

  private static final int MAX_OTHERS = 40;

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
      Duration delay = BURST.plus(PER_OTHER.multipliedBy(Math.min(pending.size() - 1, MAX_OTHERS)));
      var unused = Threads.after(delay, () -> fire(primary));
    }
  }

  private void fire(Key primary) {
    pending.remove(primary);
    propagateEvent(new ResourceID(primary.name(), primary.namespace()));
  }
}
