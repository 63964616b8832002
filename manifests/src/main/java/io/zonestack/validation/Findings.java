package io.zonestack.validation;

import io.zonestack.plan.Plan;
import io.zonestack.plan.Planned;
import io.zonestack.plan.Problem;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects problems and warnings, so that one pass reports them all. */
public final class Findings {
  private static final int MAX_ENTRIES = 100;

  private final List<Problem> problems = new ArrayList<>();
  private final List<Problem> warnings = new ArrayList<>();

  /** Adds a problem, unless its field, or one that holds it, already has one. */
  public void problem(String path, String message) {
    if (!isFull() && !has(path)) {
      problems.add(new Problem(path, message));
    }
  }

  public void warning(String path, String message) {
    if (warnings.size() < MAX_ENTRIES) {
      warnings.add(new Problem(path, message));
    }
  }

  /** Whether the list is full, so that a caller can skip the work of wording more problems. */
  boolean isFull() {
    return problems.size() >= MAX_ENTRIES;
  }

  /** Whether the field, or one that holds it, has a problem. */
  public boolean has(String path) {
    return problems.stream()
        .map(Problem::path)
        .anyMatch(known -> path.equals(known) || isBelow(path, known));
  }

  /**
   * Whether any part of the field may have a problem. Do not walk such a field: the binder skipped
   * its bad parts, so they can nest without limit.
   */
  boolean hasWithin(String path) {
    return isFull()
        || has(path)
        || problems.stream().map(Problem::path).anyMatch(known -> isBelow(known, path));
  }

  private static boolean isBelow(String path, String parent) {
    return path.startsWith(parent + ".") || path.startsWith(parent + "[");
  }

  /** The result, which has the plan only if nothing is wrong. */
  public Planned result(@Nullable Plan plan) {
    return new Planned(
        problems.isEmpty() ? plan : null, List.copyOf(problems), List.copyOf(warnings));
  }
}
