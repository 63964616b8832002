package io.zonestack.topology;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The name of a StatefulSet's pod, taken apart. */
public record PodName(String set, int ordinal) {
  private static final Pattern FORM = Pattern.compile("(.+)-(0|[1-9][0-9]{0,9})");

  /** Empty when no StatefulSet could have made a pod of this name. */
  public static Optional<PodName> parse(String name) {
    Matcher parts = FORM.matcher(name);
    return parts.matches() && Long.parseLong(parts.group(2)) <= Integer.MAX_VALUE
        ? Optional.of(new PodName(parts.group(1), Integer.parseInt(parts.group(2))))
        : Optional.empty();
  }

  @Override
  public String toString() {
    return set + "-" + ordinal;
  }
}
