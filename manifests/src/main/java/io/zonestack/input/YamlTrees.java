package io.zonestack.input;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.composer.Composer;
import org.snakeyaml.engine.v2.exceptions.ComposerException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.resolver.ScalarResolver;
import org.snakeyaml.engine.v2.scanner.ScannerImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;
import org.snakeyaml.engine.v2.schema.FailsafeSchema;

/**
 * Turns the documents that SnakeYAML reads into JSON trees. As in kubectl, {@code yes} and {@code
 * off} are booleans. Keys and dates stay text, and so do numbers such as {@code 010}, which YAML
 * 1.1 and YAML 1.2 read differently.
 */
public final class YamlTrees extends Composer {
  private static final JsonNodeFactory JSON = JsonNodeFactory.instance;
  private static final String UNQUOTED = "unquoted";
  private static final Pattern INTEGER = Pattern.compile("[-+]?(0|[1-9][0-9]{0,63})");
  private static final Pattern DECIMAL =
      Pattern.compile(
          "[-+]?((0|[1-9][0-9]{0,63})(\\.[0-9]{0,63})?|\\.[0-9]{1,63})([eE][-+]?[0-9]{1,2})?");

  /** A node counts as this many bytes, plus its text, each time that an alias repeats it. */
  private static final int NODE_BYTES = 16;

  private long bytesLeft = 16 << 20;

  private YamlTrees(LoadSettings settings, StreamReader reader) {
    super(
        settings,
        new BoundedParser(settings, new JsonStreamScanner(new ScannerImpl(settings, reader))));
  }

  /**
   * Returns a tree for each document of YAML or JSON text.
   *
   * @throws org.snakeyaml.engine.v2.exceptions.YamlEngineException if the text is malformed or past
   *     a limit
   */
  public static List<JsonNode> read(String text) {
    LoadSettings settings =
        LoadSettings.builder()
            .setSchema(new UntypedSchema())
            // A smaller buffer makes a long scalar slow, as each refill copies all of it.
            .setBufferSize(text.length() + 1)
            // The size with aliases expanded is limited in place of these two.
            .setCodePointLimit(Integer.MAX_VALUE)
            .setMaxAliasesForCollections(Integer.MAX_VALUE)
            .build();
    var reader = new StreamReader(settings, text);
    var documents = new YamlTrees(settings, reader);
    List<JsonNode> trees = new ArrayList<>();
    try {
      documents.forEachRemaining(document -> trees.add(documents.tree(document, 1)));
    } catch (IllegalArgumentException e) {
      throw new ComposerException(
          "holds a malformed escape, tag or anchor; check the quotes", reader.getMark());
    }
    return trees;
  }

  @Override
  protected Node composeKeyNode(MappingNode mapping) {
    Node key = super.composeKeyNode(mapping);
    require(
        key instanceof ScalarNode,
        key,
        "a key must be text; if this is a template, fill it in first");
    return key;
  }

  private JsonNode tree(Node node, int depth) {
    count(node);
    require(!node.isRecursive(), node, "an alias stands inside its own anchor; remove it");
    require(depth <= BoundedParser.MAX_DEPTH, node, BoundedParser.TOO_DEEP);
    if (node instanceof SequenceNode sequence) {
      ArrayNode array = JSON.arrayNode();
      sequence.getValue().forEach(item -> array.add(tree(item, depth + 1)));
      return array;
    }
    return node instanceof MappingNode mapping ? object(mapping, depth) : value((ScalarNode) node);
  }

  private void count(Node node) {
    bytesLeft -= NODE_BYTES + (node instanceof ScalarNode scalar ? scalar.getValue().length() : 0);
    require(
        bytesLeft >= 0,
        node,
        "holds too many values, counting what aliases stand for; make it smaller");
  }

  /** Merges {@code <<} itself, because SnakeYAML never finishes with {@code &a {<<: *a}}. */
  private ObjectNode object(MappingNode mapping, int depth) {
    ObjectNode object = JSON.objectNode();
    ObjectNode merges = JSON.objectNode();
    for (NodeTuple entry : mapping.getValue()) {
      ScalarNode key = (ScalarNode) entry.getKeyNode();
      count(key);
      String name = key.getValue();
      ObjectNode target = name.equals("<<") && key.isPlain() ? merges : object;
      if (target.replace(name, tree(entry.getValueNode(), depth + 1)) != null) {
        throw new ComposerException(
            "duplicate key \"%.80s\"; keep one, or put --- between two objects".formatted(name),
            key.getStartMark());
      }
    }
    for (JsonNode defaults : merges.path("<<").isArray() ? merges.path("<<") : merges) {
      require(defaults.isObject(), mapping, "<< takes a mapping or a list of mappings");
      defaults.forEachEntry(object::putIfAbsent);
    }
    return object;
  }

  private static JsonNode value(ScalarNode scalar) {
    String text = scalar.getValue();
    return switch (scalar.getTag().getValue().replace(Tag.PREFIX, "!!")) {
      case UNQUOTED -> scalar.isPlain() ? typed(text) : JSON.textNode(text);
      case "!!int", "!!float", "!!bool", "!!null" -> typed(text);
      case "!!str", "!!binary", "!!timestamp" -> JSON.textNode(text);
      default ->
          throw new ComposerException(
              "a value starts with !, and its tag is not supported; quote it if it is text",
              scalar.getStartMark());
    };
  }

  private static JsonNode typed(String text) {
    return switch (text) {
      case "", "~", "null", "Null", "NULL" -> JSON.nullNode();
      case "true", "True", "TRUE", "yes", "Yes", "YES", "on", "On", "ON", "y", "Y" ->
          JSON.booleanNode(true);
      case "false", "False", "FALSE", "no", "No", "NO", "off", "Off", "OFF", "n", "N" ->
          JSON.booleanNode(false);
      default -> {
        if (INTEGER.matcher(text).matches()) {
          yield integer(new BigInteger(text));
        }
        yield DECIMAL.matcher(text).matches()
            ? JSON.numberNode(Double.parseDouble(text))
            : JSON.textNode(text);
      }
    };
  }

  /** Takes the narrowest node, as Jackson's parser does, so that equal trees compare equal. */
  private static JsonNode integer(BigInteger value) {
    if (value.bitLength() < Integer.SIZE) {
      return JSON.numberNode(value.intValue());
    }
    return value.bitLength() < Long.SIZE
        ? JSON.numberNode(value.longValue())
        : JSON.numberNode(value);
  }

  private static void require(boolean condition, Node node, String problem) {
    if (!condition) {
      throw new ComposerException(problem, node.getStartMark());
    }
  }

  /** Marks each unquoted scalar, and leaves the choice of its type to {@link #typed}. */
  private static final class UntypedSchema extends FailsafeSchema {
    @Override
    public ScalarResolver getScalarResolver() {
      Tag unquoted = new Tag(UNQUOTED);
      return (text, implicit) -> implicit ? unquoted : Tag.STR;
    }
  }
}
