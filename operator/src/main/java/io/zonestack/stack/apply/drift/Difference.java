package io.zonestack.stack.apply.drift;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;

/**
 * One field that changes. Its values are fit to show: compact JSON, with secrets hidden.
 *
 * @param before null if the field is new
 * @param after null if the field goes
 */
public record Difference(
    String path, @Nullable String before, @Nullable String after, boolean restarts) {
  @Override
  public String toString() {
    return path
        + ": "
        + requireNonNullElse(before, "(none)")
        + " -> "
        + requireNonNullElse(after, "(none)");
  }
}
