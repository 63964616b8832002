package io.zonestack.rules;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.input.YamlTrees;

final class RuleSamples {
  private RuleSamples() {}

  static ObjectNode yaml(String text) {
    return (ObjectNode) YamlTrees.read(text).get(0);
  }
}
