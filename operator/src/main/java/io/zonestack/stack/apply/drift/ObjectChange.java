package io.zonestack.stack.apply.drift;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.stream.Collectors;

/** One write to one object, as the log, Events, the status and {@code diff} explain it. */
public record ObjectChange(
    Action action, String kind, String name, String component, List<Difference> differences) {

  /** How the object is written. */
  public enum Action {
    CREATE,
    UPDATE,
    DELETE
  }

  @JsonProperty
  public boolean restarts() {
    return differences.stream().anyMatch(Difference::restarts);
  }

  /** Whether a user would see anything change; an update may only renew our own annotations. */
  @JsonIgnore
  public boolean isVisible() {
    return action != Action.UPDATE || !differences.isEmpty();
  }

  /** Describes the change on one line. */
  public String summary() {
    String subject = kind + " " + name;
    return switch (action) {
      case CREATE -> subject + " created" + (differences.isEmpty() ? "" : ", with " + listed());
      case DELETE -> subject + " deleted";
      case UPDATE -> subject + (restarts() ? " (restarts pods): " : " (no restart): ") + listed();
    };
  }

  private String listed() {
    return differences.stream().map(Difference::toString).collect(Collectors.joining("; "));
  }
}
