package io.zonestack.runtime;

/** Passes the logging flags to {@code logback.xml}, which logs nothing without them. */
public final class Logging {
  /** How a record is written. Each constant names an appender. */
  public enum Format {
    TEXT,
    JSON
  }

  /** The least severe records that are written. */
  public enum Threshold {
    DEBUG,
    INFO,
    WARN,
    ERROR
  }

  private Logging() {}

  /** Call this before the first logger is created, because Logback reads its settings then. */
  public static void configure(Format format, Threshold threshold) {
    System.setProperty("zonestack.log.format", format.name());
    System.setProperty("zonestack.log.level", threshold.name());
    // Libraries stay at warnings, because their debug records quote whole objects, even Secrets.
    System.setProperty("zonestack.log.libraries", threshold == Threshold.ERROR ? "ERROR" : "WARN");
  }
}
