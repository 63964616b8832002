package io.zonestack.guard.downscale.tracker;

import org.jspecify.annotations.Nullable;

/** The tracker cannot answer. The message is ready for a user and names the store. */
public final class ZoneTrackerException extends Exception {
  private static final long serialVersionUID = 1L;

  /** Why the tracker cannot answer. */
  enum Fault {
    /** The store did not answer, or refused. Trying again may help. */
    UNREACHABLE,
    /** The store holds something that is not a tracker. Someone must repair or delete it. */
    CORRUPT
  }

  private final Fault fault;

  private ZoneTrackerException(Fault fault, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.fault = fault;
  }

  static ZoneTrackerException unreachable(String where, String why, @Nullable Throwable cause) {
    return new ZoneTrackerException(
        Fault.UNREACHABLE, "the zone tracker " + where + " is unreachable: " + why, cause);
  }

  static ZoneTrackerException unreachable(String where, Throwable cause) {
    String message = cause.getMessage() == null ? "" : cause.getMessage();
    return unreachable(
        where, message.lines().findFirst().orElse(cause.getClass().getSimpleName()), cause);
  }

  static ZoneTrackerException corrupt(String where, String why) {
    String message = "the zone tracker " + where + " is corrupt: " + why + "; repair or delete it";
    return new ZoneTrackerException(Fault.CORRUPT, message, null);
  }

  Fault fault() {
    return fault;
  }
}
