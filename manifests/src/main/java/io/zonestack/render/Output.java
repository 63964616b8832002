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
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.StreamDataWriter;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.emitter.Emitter;
import org.snakeyaml.engine.v2.events.DocumentEndEvent;
import org.snakeyaml.engine.v2.events.DocumentStartEvent;
import org.snakeyaml.engine.v2.events.ImplicitTuple;
import org.snakeyaml.engine.v2.events.MappingEndEvent;
import org.snakeyaml.engine.v2.events.MappingStartEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.events.SequenceEndEvent;
import org.snakeyaml.engine.v2.events.SequenceStartEvent;
import org.snakeyaml.engine.v2.events.StreamEndEvent;
import org.snakeyaml.engine.v2.events.StreamStartEvent;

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

  private record Verbatim(String text, ScalarStyle style) {}

  private Output() {}

  /** Returns one YAML document. */
  public static String yaml(JsonNode tree) {
    Sink sink = new Sink();
    Emitter emitter = new Emitter(DumpSettings.builder().setSplitLines(false).build(), sink);
    emitter.emit(new StreamStartEvent());
    emitter.emit(new DocumentStartEvent(false, Optional.empty(), Map.of()));
    emit(tree, emitter);
    emitter.emit(new DocumentEndEvent(false));
    emitter.emit(new StreamEndEvent());
    // Loki's YAML parser refuses a raw DEL, and takes the other two for line breaks. The emitter
    // can
    // escape them only along with all other Unicode, which would change the bytes.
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

  private static void emit(JsonNode node, Emitter emitter) {
    if (node.isObject()) {
      emitter.emit(
          new MappingStartEvent(Optional.empty(), Optional.empty(), true, FlowStyle.BLOCK));
      for (Map.Entry<String, JsonNode> field : node.properties()) {
        emitter.emit(scalar(field.getKey(), style(field.getKey())));
        emit(field.getValue(), emitter);
      }
      emitter.emit(new MappingEndEvent());
    } else if (node.isArray()) {
      emitter.emit(
          new SequenceStartEvent(Optional.empty(), Optional.empty(), true, FlowStyle.BLOCK));
      node.forEach(item -> emit(item, emitter));
      emitter.emit(new SequenceEndEvent());
    } else if (node instanceof POJONode pojo && pojo.getPojo() instanceof Verbatim verbatim) {
      emitter.emit(scalar(verbatim.text(), verbatim.style()));
    } else if (node.isTextual()) {
      emitter.emit(scalar(node.textValue(), style(node.textValue())));
    } else {
      emitter.emit(scalar(token(node), ScalarStyle.PLAIN));
    }
  }

  /** Spells a number, a boolean or null. It uses no exponent, as YAML 1.1 reads 1e3 as text. */
  private static String token(JsonNode node) {
    return node.isFloatingPointNumber()
        ? node.decimalValue().stripTrailingZeros().toPlainString()
        : node.asText();
  }

  private static ScalarStyle style(String text) {
    if (PLAIN.matcher(text).matches() && !KEYWORDS.contains(text.toLowerCase(Locale.ROOT))) {
      return ScalarStyle.PLAIN;
    }
    return BLOCK.matcher(text).matches() ? ScalarStyle.LITERAL : ScalarStyle.DOUBLE_QUOTED;
  }

  private static ScalarEvent scalar(String text, ScalarStyle style) {
    return new ScalarEvent(
        Optional.empty(), Optional.empty(), new ImplicitTuple(true, true), text, style);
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
