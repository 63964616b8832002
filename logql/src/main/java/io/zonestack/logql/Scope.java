package io.zonestack.logql;

import java.util.List;

/**
 * The streams that a caller may read.
 *
 * @param any whether one matcher is enough; otherwise all must hold
 */
public record Scope(List<LabelMatcher> matchers, boolean any) {
  public static final Scope EVERYTHING = new Scope(List.of(), false);

  public Scope {
    any = any && matchers.size() > 1;
  }

  /** Scopes that a stream selector can express, and that together make up this one. */
  public List<Scope> alternatives() {
    return any
        ? matchers.stream().map(matcher -> new Scope(List.of(matcher), false)).toList()
        : List.of(this);
  }
}
