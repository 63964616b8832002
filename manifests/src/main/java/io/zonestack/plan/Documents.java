package io.zonestack.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.input.YamlTrees;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.List;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import org.snakeyaml.engine.v2.exceptions.ComposerException;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** Reads Kubernetes objects from YAML or JSON, in UTF-8 or in UTF-16 with a byte order mark. */
public final class Documents {
  /** The longest input, in bytes. */
  public static final int MAX_BYTES = 4 << 20;

  /** Matches the part of SnakeYAML's messages that repeats the input, which may be a secret. */
  private static final String QUOTED_INPUT =
      "(?s)(, but found:|(?<=tag handle|escape character)).*";

  private Documents() {}

  /**
   * Returns the objects of every document, with lists flattened and empty documents skipped.
   *
   * @throws BadInputException if the input is unreadable, malformed or past a limit
   */
  public static List<ObjectNode> read(InputStream in, String sourceName) {
    List<ObjectNode> objects = new ArrayList<>();
    for (JsonNode document : parse(text(in, sourceName), sourceName)) {
      flatten(document, sourceName, objects);
    }
    return List.copyOf(objects);
  }

  private static String text(InputStream in, String source) {
    byte[] bytes = {};
    try {
      bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new BadInputException(source + ": is larger than 4 MiB; split it into smaller files");
      }
      var text = new StringWriter();
      new YamlUnicodeReader(new ByteArrayInputStream(bytes)).transferTo(text);
      return text.toString();
    } catch (CharacterCodingException e) {
      int line = lineOf(new String(bytes, UTF_8), "\uFFFD");
      throw error(source, line, "is not valid UTF-8 text; save the file as UTF-8");
    } catch (IOException e) {
      throw new BadInputException(source + ": cannot be read: " + e.getMessage());
    }
  }

  private static List<JsonNode> parse(String text, String source) {
    // Files that were joined with cat can have this mark, which would silently become part of a
    // key.
    if (text.contains("\n\uFEFF")) {
      throw error(
          source,
          lineOf(text, "\n\uFEFF"),
          "starts with a byte order mark; remove it, or pass joined files one by one");
    }
    // SnakeYAML would silently drop this character after a space, even in a JSON string.
    if (text.contains(" \u0085") || text.contains("\t\u0085")) {
      throw controlCharacter(source, text, 0x85);
    }
    try {
      return YamlTrees.read(text);
    } catch (MarkedYamlEngineException e) {
      throw error(source, e.getProblemMark().map(mark -> mark.getLine() + 1).orElse(1), cause(e));
    } catch (ReaderException e) {
      throw controlCharacter(source, text, e.getCodePoint());
    } catch (YamlEngineException e) {
      throw new BadInputException(
          source + ": is not valid YAML: " + Text.oneLine(String.valueOf(e.getMessage())));
    }
  }

  private static BadInputException controlCharacter(String source, String text, int codePoint) {
    return error(
        source,
        lineOf(text, Character.toString(codePoint)),
        "holds the control character U+%04X; remove it, or save the file as UTF-8"
            .formatted(codePoint));
  }

  private static String cause(MarkedYamlEngineException e) {
    String problem = String.valueOf(e.getProblem());
    if (problem.startsWith("found undefined alias")) {
      return "a value starts with *, and is the alias of no anchor; quote it if it is text";
    }
    return e instanceof ComposerException
        ? problem
        : "is not valid YAML or JSON: "
            + problem.replaceFirst(QUOTED_INPUT, "")
            + "; check quotes, commas and indentation, and remove no-break spaces, // comments and Markdown fences";
  }

  /** Returns the line on which the first occurrence of {@code part} ends. */
  private static int lineOf(String text, String part) {
    return (int) text.substring(0, text.indexOf(part) + part.length()).lines().count();
  }

  private static BadInputException error(String source, int line, String cause) {
    return new BadInputException(source + ":" + line + ": " + Text.oneLine(cause));
  }

  private static void flatten(JsonNode node, String source, List<ObjectNode> objects) {
    if (node.isArray()) {
      node.forEach(item -> flatten(item, source, objects));
    } else if (node instanceof ObjectNode object) {
      if (object.path("kind").asText().endsWith("List") && object.has("items")) {
        flatten(object.get("items"), source, objects);
      } else {
        objects.add(object);
      }
    } else if (!node.isNull()) {
      throw new BadInputException(
          source
              + ": holds plain text where a Kubernetes object should be; give YAML or JSON"
              + " with apiVersion, kind and metadata");
    }
  }
}
