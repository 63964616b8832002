package io.zonestack.health;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How an object is doing.
 *
 * @param status one CamelCase word, fit for a condition's reason
 * @param message the cause in full; it holds no age or time, so that it stays the same while
 *     nothing changes
 */
public record Verdict(Outcome outcome, String status, String message) {
  /** From best to worst. */
  public enum Outcome {
    SUCCEEDED,
    WAITING,
    FAILED
  }

  /** The status of an object whose controller has not seen its latest spec. */
  public static final String STALE = "NotObserved";

  /** The status of a workload that is on its way, with nothing known to hold it. */
  public static final String PROGRESSING = "Progressing";

  /** The status of a Deployment that has made no progress within its own deadline. */
  public static final String DEADLINE_EXCEEDED = "ProgressDeadlineExceeded";

  public static Verdict succeeded(String status, String message) {
    return new Verdict(Outcome.SUCCEEDED, status, message);
  }

  public static Verdict waiting(String status, String message) {
    return new Verdict(Outcome.WAITING, status, message);
  }

  public static Verdict failed(String status, String message) {
    return new Verdict(Outcome.FAILED, status, message);
  }

  /** The worst verdict, or the first of several equally bad. Held is worse than merely slow. */
  public static Optional<Verdict> worst(Collection<Verdict> verdicts) {
    Comparator<Verdict> order =
        Comparator.comparing(Verdict::outcome).thenComparing(Verdict::isHeld);
    return verdicts.stream().reduce((a, b) -> order.compare(b, a) > 0 ? b : a);
  }

  /** Whether the object's controller has yet to see its generation. */
  static boolean isStale(HasMetadata object, @Nullable Long observed) {
    Long generation = object.getMetadata().getGeneration();
    return observed == null || (generation != null && observed < generation);
  }

  static Verdict stale(HasMetadata object) {
    Long generation = object.getMetadata().getGeneration();
    return waiting(STALE, "its controller has not yet seen generation " + generation);
  }

  public boolean hasSucceeded() {
    return outcome == Outcome.SUCCEEDED;
  }

  /** The same verdict, with the subject's name in front of its message. */
  public Verdict about(String subject) {
    return new Verdict(outcome, status, subject + ": " + message);
  }

  /** Whether it waits for something other than the passing of time. */
  boolean isHeld() {
    return outcome == Outcome.WAITING
        && switch (status) {
          case STALE, PROGRESSING, "Pending", "Starting", "NotReady", "Terminating" -> false;
          default -> true;
        };
  }
}
