package io.zonestack.cli.inspect;

import java.util.List;

/** What a command found: one record, shown as text or with its components as JSON keys. */
public interface Report {
  boolean needsAttention();

  /** What could not be found out. The rest of the report still holds. */
  default List<String> errors() {
    return List.of();
  }

  String text();
}
