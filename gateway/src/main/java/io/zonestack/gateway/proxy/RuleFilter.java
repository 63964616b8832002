package io.zonestack.gateway.proxy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.re2j.PatternSyntaxException;
import io.vertx.core.buffer.Buffer;
import io.zonestack.gateway.request.Endpoint;
import io.zonestack.gateway.request.Refusal;
import io.zonestack.logql.LabelMatcher;
import io.zonestack.logql.Scope;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.StreamDataWriter;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/**
 * Takes the rules and alerts that a caller may not see out of a ruler's answer. A rule is judged by
 * its own labels, as a line is by its stream's. An answer of another shape is refused.
 */
final class RuleFilter {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Pattern ESCAPE = Pattern.compile("\\\\(?:x(\\p{XDigit}{2})|(.))");
  private static final LoadSettings READ =
      LoadSettings.builder()
          .setUseMarks(false)
          .setMaxAliasesForCollections(0)
          .setCodePointLimit(Integer.MAX_VALUE)
          .build();
  private static final DumpSettings WRITE = DumpSettings.builder().setSplitLines(false).build();

  private static final class Text extends StringWriter implements StreamDataWriter {}

  /** Decides by the labels, which give empty text for a name that they lack. */
  private final Predicate<Function<String, String>> allows;

  /** Makes a filter that lets through what is within all of the scopes. */
  RuleFilter(List<Scope> scopes) {
    allows = scopes.stream().map(RuleFilter::within).reduce(labels -> true, Predicate::and);
  }

  /** Rules that are hidden look like rules that do not exist. */
  static Refusal notFound() {
    return new Refusal(404, "no rule groups found");
  }

  /** The values that a label has in an answer of {@link Endpoint#RULES}. */
  static List<String> labelValues(Buffer answer, String label) {
    return list(json(answer).at("/data/groups"))
        .valueStream()
        .flatMap(group -> group.path("rules").valueStream())
        .map(rule -> rule.path("labels").path(label).asText())
        .distinct()
        .toList();
  }

  Buffer apply(Endpoint endpoint, Buffer answer) {
    return Buffer.buffer(
        endpoint == Endpoint.RULES || endpoint == Endpoint.ALERTS
            ? running(endpoint, json(answer))
            : stored(endpoint, answer.toString()));
  }

  private String running(Endpoint endpoint, JsonNode answer) {
    String key = endpoint == Endpoint.ALERTS ? "alerts" : "groups";
    ArrayNode entries = list(answer.path("data").path(key));
    if (endpoint == Endpoint.ALERTS) {
      entries.removeIf(this::hides);
    } else {
      entries.removeIf(group -> list(group.path("rules")).removeIf(this::hides).isEmpty());
      entries.findValues("alerts").stream()
          .filter(JsonNode::isArray)
          .forEach(alerts -> list(alerts).removeIf(this::hides));
    }
    ObjectNode filtered = JSON.createObjectNode().put("status", "success");
    filtered.putObject("data").set(key, entries);
    return filtered.toString();
  }

  /** Works on YAML's nodes, so that each value keeps its spelling. */
  private String stored(Endpoint endpoint, String answer) {
    Node root;
    try {
      root = new Compose(READ).composeString(answer).orElseThrow(RuleFilter::unreadable);
    } catch (YamlEngineException e) {
      throw unreadable();
    }
    if (endpoint != Endpoint.RULE_GROUP) {
      fields(root)
          .removeIf(
              file -> {
                List<Node> groups = items(file.getValueNode());
                groups.removeIf(this::emptiesGroup);
                return groups.isEmpty();
              });
    }
    if (endpoint == Endpoint.RULE_GROUP ? emptiesGroup(root) : fields(root).isEmpty()) {
      throw notFound();
    }
    var text = new Text();
    new Dump(WRITE).dumpNode(root, text);
    return text.toString();
  }

  /** Removes a group's hidden rules, and says whether that leaves none. */
  private boolean emptiesGroup(Node group) {
    List<Node> rules = items(values(group, "rules").stream().findFirst().orElse(group));
    rules.removeIf(
        rule ->
            !allows.test(
                name ->
                    values(rule, "labels").stream()
                        .flatMap(labels -> values(labels, name).stream())
                        .map(value -> value instanceof ScalarNode text ? text.getValue() : "")
                        .findFirst()
                        .orElse("")));
    return rules.isEmpty();
  }

  private boolean hides(JsonNode ruleOrAlert) {
    return !allows.test(name -> ruleOrAlert.path("labels").path(name).asText());
  }

  private static Predicate<Function<String, String>> within(Scope scope) {
    var matchers = scope.matchers().stream().map(RuleFilter::matching);
    return scope.any()
        ? matchers.reduce(labels -> false, Predicate::or)
        : matchers.reduce(labels -> true, Predicate::and);
  }

  /**
   * A rule without the label, or with a template in it, may be about any stream. So it satisfies no
   * matcher, not even a negative one.
   */
  private static Predicate<Function<String, String>> matching(LabelMatcher matcher) {
    String wanted = unescaped(matcher.rawValue());
    Predicate<String> matches = matcher.operator().endsWith("~") ? regex(wanted) : wanted::equals;
    boolean negative = matcher.operator().startsWith("!");
    return labels -> {
      String value = labels.apply(matcher.name());
      return !value.isEmpty() && !value.contains("{{") && matches.test(value) != negative;
    };
  }

  private static Predicate<String> regex(String expression) {
    try {
      return com.google.re2j.Pattern.compile("(?s)" + expression)::matches;
    } catch (PatternSyntaxException e) {
      throw new Refusal(403, "a matcher of your access has a bad regular expression");
    }
  }

  /** Undoes the escapes of {@link LabelMatcher#of}. */
  private static String unescaped(String text) {
    return ESCAPE
        .matcher(text)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    found.group(1) == null
                        ? found.group(2)
                        : Character.toString(Integer.parseInt(found.group(1), 16))));
  }

  private static JsonNode json(Buffer answer) {
    try {
      return JSON.readTree(answer.getBytes());
    } catch (IOException e) {
      throw unreadable();
    }
  }

  private static ArrayNode list(JsonNode node) {
    if (node instanceof ArrayNode array) {
      return array;
    }
    throw unreadable();
  }

  private static List<Node> items(Node node) {
    if (node instanceof SequenceNode sequence) {
      return sequence.getValue();
    }
    throw unreadable();
  }

  private static List<NodeTuple> fields(Node node) {
    if (node instanceof MappingNode mapping) {
      return mapping.getValue();
    }
    throw unreadable();
  }

  private static List<Node> values(Node mapping, String key) {
    return fields(mapping).stream()
        .filter(
            field -> field.getKeyNode() instanceof ScalarNode name && name.getValue().equals(key))
        .map(NodeTuple::getValueNode)
        .toList();
  }

  /** The parser's own message would quote the answer. */
  private static Refusal unreadable() {
    return new Refusal(502, "the ruler's answer cannot be filtered");
  }
}
