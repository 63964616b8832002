package io.zonestack.validation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Planned;
import io.zonestack.plan.Problem;
import io.zonestack.plan.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A field of a stack's document, which may be missing. All fields of one document share the lists
 * of problems and warnings, so that one pass reports them all.
 *
 * @param path the field's name in messages, such as {@code spec.replication.zones[0]}
 */
public record Field(JsonNode value, String path, List<Problem> problems, List<Problem> warnings) {
  private static final int MAX_ENTRIES = 100;

  /** Starts a pass at this field. The path of a whole document is empty. */
  public Field(JsonNode value, String path) {
    this(value, path, new ArrayList<>(), new ArrayList<>());
  }

  public Field get(String key) {
    return new Field(value.path(key), FieldNames.child(path, key), problems, warnings);
  }

  public Field get(int index) {
    return new Field(value.path(index), path + "[" + index + "]", problems, warnings);
  }

  /** The field of the same document that has this whole path, to report at. It has no value. */
  public Field at(String wholePath) {
    return new Field(MissingNode.getInstance(), wholePath, problems, warnings);
  }

  /** The same field with the value that the {@link Binder} made of it, which has no bad parts. */
  public Field holding(JsonNode bound) {
    return new Field(bound, path, problems, warnings);
  }

  /** The entries of a list. They are made one by one, as all their paths may not fit in memory. */
  public Iterable<Field> items() {
    return () -> IntStream.range(0, value.size()).mapToObj(this::get).iterator();
  }

  /** The keys of a mapping. */
  public List<String> keys() {
    return value.propertyStream().map(Map.Entry::getKey).toList();
  }

  public boolean isSet() {
    return !value.isMissingNode() && !value.isNull();
  }

  /** A scalar as text, which is empty if the field is missing. */
  public String text() {
    return value.asText();
  }

  /** Adds a problem, unless this field, or one that holds it, already has one. */
  public void problem(String message) {
    if (!isFull() && !hasProblem()) {
      problems.add(new Problem(path, message));
    }
  }

  /** Adds a problem that quotes the user's text, and goes on with the message. */
  public void refuse(String text, String message) {
    problem(Text.quote(text) + " " + message);
  }

  public void warning(String message) {
    if (warnings.size() < MAX_ENTRIES) {
      warnings.add(new Problem(path, message));
    }
  }

  /** Whether the list is full, so that a caller can skip the work of wording more problems. */
  boolean isFull() {
    return problems.size() >= MAX_ENTRIES;
  }

  /** Whether this field, or one that holds it, has a problem. */
  public boolean hasProblem() {
    return problems.stream().anyMatch(known -> isWithin(path, known.path()));
  }

  /**
   * Whether no part of the field can have a problem. Walk only such a field: the binder skips bad
   * parts, so they can nest without limit.
   */
  public boolean isSound() {
    return !isFull()
        && !hasProblem()
        && problems.stream().noneMatch(known -> isWithin(known.path(), path));
  }

  private static boolean isWithin(String path, String parent) {
    return path.equals(parent) || path.startsWith(parent + ".") || path.startsWith(parent + "[");
  }

  /** The result of the pass, which has the plan only if nothing is wrong. */
  public Planned result(@Nullable Plan plan) {
    return new Planned(
        problems.isEmpty() ? plan : null, List.copyOf(problems), List.copyOf(warnings));
  }
}
