package io.zonestack.gateway.access;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Ticker;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.function.Supplier;

/**
 * Remembers answers for a minute, and lets callers share a question that is under way. A failure is
 * not remembered. The key must hold everything that the answer depends on.
 */
final class Answers<K, V> {
  static final Duration LIFETIME = Duration.ofMinutes(1);
  static final int MAX_ENTRIES = 20_000;

  private final Cache<K, Future<V>> cache;

  Answers(Ticker clock) {
    cache =
        Caffeine.newBuilder()
            .ticker(clock)
            .executor(Runnable::run)
            .expireAfterWrite(LIFETIME)
            .maximumSize(MAX_ENTRIES)
            .build();
  }

  Future<V> get(K key, Supplier<Future<V>> question) {
    Future<V> known = cache.getIfPresent(key);
    if (known != null) {
      return known;
    }
    Future<V> asked = question.get();
    cache.put(key, asked);
    return asked.onFailure(failure -> cache.asMap().remove(key, asked));
  }
}
