package io.zonestack.admission;

import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * One webhook. A guard is a validating webhook that fails closed, even when its handler throws. Any
 * other hook is a mutating webhook that fails open.
 *
 * @param name such as {@code eviction.zonestack.io}; it is served at {@code /eviction}
 * @param match the calls that the hook wants now, if any; see {@link Webhooks#changed}
 */
public record Hook(
    String name,
    boolean isGuard,
    int timeoutSeconds,
    Supplier<Optional<Match>> match,
    Function<Review, Answer> handler) {

  /** Declares a guard. Its handler may have side effects, except on a dry run. */
  public static Hook guard(
      String name,
      int timeoutSeconds,
      Supplier<Optional<Match>> match,
      Function<Review, Answer> handler) {
    return new Hook(name, true, timeoutSeconds, match, handler);
  }

  public static Hook mutating(
      String name,
      int timeoutSeconds,
      Supplier<Optional<Match>> match,
      Function<Review, Answer> handler) {
    return new Hook(name, false, timeoutSeconds, match, handler);
  }

  String shortName() {
    return name.substring(0, name.indexOf('.'));
  }

  String path() {
    return "/" + shortName();
  }
}
