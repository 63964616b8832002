package io.zonestack.render;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.JsonGeneratorDelegate;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.POJONode;
import io.zonestack.plan.Trees;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.StreamDataWriter;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.schema.FailsafeSchema;

/**
 * Writes JSON trees as text that readers of YAML 1.1, YAML 1.2 and JSON all take the same way.
 *
 * <p>The YAML must never change by a byte. A digest of Loki's configuration names its ConfigMap, so
 * any change would restart every pod.
 *
 * @deprecated This class is internal. Write rendered objects with fabric8's {@code
 *     KubernetesSerialization}, or with Jackson.
 */
@Deprecated
public final class Output {
  private static final Pattern PLAIN = Pattern.compile("([a-zA-Z/]|-[a-z]{2})[-\\w./=,]*");
  private static final Pattern BLOCK = Pattern.compile("[!-~][ -~\\n]*[!-~]\\n");
  private static final Pattern C1_CONTROL = Pattern.compile("[\\x80-\\x9f]");
  private static final Set<String> KEYWORDS =
      Set.of("true", "false", "yes", "no", "on", "off", "y", "n", "null");

  /** With this schema the emitter adds no tags and no quotes, so {@link #text} alone decides. */
  private static final DumpSettings SETTINGS =
      DumpSettings.builder().setSchema(new FailsafeSchema()).setSplitLines(false).build();

  private record Verbatim(String text, ScalarStyle style) {}

  private Output() {}

  /** Returns one YAML document. */
  public static String yaml(JsonNode tree) {
    Sink sink = new Sink();
    new Dump(SETTINGS).dumpNode(node(tree), sink);
    // Loki's YAML parser refuses a raw DEL, and takes the other two for line breaks. The emitter
    // can escape them only along with all other Unicode, which would change the bytes.
    return sink.toString()
        .replace("\u007f", "\\x7f")
        .replace("\u2028", "\\u2028")
        .replace("\u2029", "\\u2029");
  }

  /** Returns a YAML document for each object. */
  public static String yaml(List<ObjectNode> objects) {
    return objects.stream().map(Output::yaml).collect(Collectors.joining("---\n"));
  }

  /** Returns JSON that is indented by two spaces, with each value on a line of its own. */
  public static String json(JsonNode tree) {
    var indenter = new DefaultIndenter("  ", "\n");
    var printer =
        new DefaultPrettyPrinter(
                Separators.createDefaultInstance()
                    .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                    .withObjectEmptySeparator("")
                    .withArrayEmptySeparator(""))
            .withObjectIndenter(indenter)
            .withArrayIndenter(indenter);
    StringWriter text = new StringWriter();
    try (JsonGenerator json = Trees.mapper().createGenerator(text).setPrettyPrinter(printer)) {
      Trees.mapper().writeTree(new PlainDecimals(json), tree);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    // Jackson leaves these control characters as they are, and a YAML parser would refuse them.
    return C1_CONTROL
        .matcher(text + "\n")
        .replaceAll(c -> "\\\\u%04X".formatted((int) c.group().charAt(0)));
  }

  /** Returns a Kubernetes List of the objects. */
  public static ObjectNode list(List<ObjectNode> objects) {
    ObjectNode list = Trees.object().put("apiVersion", "v1").put("kind", "List");
    list.putArray("items").addAll(objects);
    return list;
  }

  /** Returns a scalar that is written with no quotes, so that its reader decides its type. */
  public static JsonNode unquoted(String text) {
    return new POJONode(new Verbatim(text, ScalarStyle.PLAIN));
  }

  /** Returns a scalar that is written in single quotes. */
  public static JsonNode singleQuoted(String text) {
    return new POJONode(new Verbatim(text, ScalarStyle.SINGLE_QUOTED));
  }

  private static Node node(JsonNode tree) {
    if (tree.isObject()) {
      List<NodeTuple> fields = new ArrayList<>();
      tree.forEachEntry((key, value) -> fields.add(new NodeTuple(text(key), node(value))));
      return new MappingNode(Tag.MAP, fields, FlowStyle.BLOCK);
    } else if (tree.isArray()) {
      return new SequenceNode(
          Tag.SEQ, tree.valueStream().map(Output::node).toList(), FlowStyle.BLOCK);
    } else if (tree instanceof POJONode pojo && pojo.getPojo() instanceof Verbatim verbatim) {
      return new ScalarNode(Tag.STR, verbatim.text(), verbatim.style());
    }
    return tree.isTextual()
        ? text(tree.textValue())
        : new ScalarNode(Tag.STR, token(tree), ScalarStyle.PLAIN);
  }

  /** Spells a number, a boolean or null. It uses no exponent, as YAML 1.1 reads 1e3 as text. */
  private static String token(JsonNode node) {
    return node.isFloatingPointNumber()
        ? node.decimalValue().stripTrailingZeros().toPlainString()
        : node.asText();
  }

  private static Node text(String text) {
    ScalarStyle style =
        BLOCK.matcher(text).matches() ? ScalarStyle.LITERAL : ScalarStyle.DOUBLE_QUOTED;
    boolean plain =
        PLAIN.matcher(text).matches() && !KEYWORDS.contains(text.toLowerCase(Locale.ROOT));
    return new ScalarNode(Tag.STR, text, plain ? ScalarStyle.PLAIN : style);
  }

  /** Spells decimals as the YAML does. Jackson would write 4.0 for 4, and 1.0E7 for 10000000. */
  private static final class PlainDecimals extends JsonGeneratorDelegate {
    PlainDecimals(JsonGenerator json) {
      super(json, false);
    }

    @Override
    public void writeNumber(double value) throws IOException {
      writeNumber(token(DoubleNode.valueOf(value)));
    }
  }

  private static final class Sink extends StringWriter implements StreamDataWriter {}
}
