package io.zonestack.render;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.junit.jupiter.api.Test;

/** The expected texts are what 0.1.0 writes. A new version of a library must not change them. */
class OutputTest {
  private final ObjectNode tree = JsonNodeFactory.instance.objectNode();

  @Test
  void yamlKeepsItsBytes() {
    tree.put(
        "escaped", "\0\7\b\t\n\u000b\f\r\u001b\1\"\\\u007f\u0080\u0085\u00a0\u2028\u2029\uffff");
    tree.put("raw", "é/😀\ufeff").put("block", "a\n b\n").put("on", "010").put("big", 1e7);
    tree.putArray("list").add(4.0).add("-ab").addObject();
    assertThat(Output.yaml(tree))
        .isEqualTo(
            """
            escaped: "\\0\\a\\b\\t\\n\\v\\f\\r\\e\\x01\\"\\\\\\x7f\\x80\\N\\_\\u2028\\u2029\\uffff"
            raw: "é/😀\ufeff"
            block: |
              a
               b
            "on": "010"
            big: 10000000
            list:
            - 4
            - -ab
            - {}
            """);
  }

  @Test
  void jsonKeepsItsLayout() {
    tree.put("text", "é").putNull("none").putObject("empty");
    tree.putArray("list").add(4.0).add(1e7).add(0.5).addArray();
    assertThat(Output.json(tree))
        .isEqualTo(
            """
            {
              "text": "é",
              "none": null,
              "empty": {},
              "list": [
                4,
                10000000,
                0.5,
                []
              ]
            }
            """);
  }
}
