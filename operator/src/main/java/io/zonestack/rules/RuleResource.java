package io.zonestack.rules;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.kube.Generation;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.watch.Trim;
import java.util.Map;

/** The metadata of an AlertingRule or a RecordingRule, which is all that is cached of it. */
record RuleResource(Id id, Generation generation, Map<String, String> labels) {
  /** With a namespace and a UID, this keeps a file's key within what object stores take. */
  private static final int LONGEST_NAME = 80;

  record Id(Kind kind, Key key) {
    @Override
    public String toString() {
      return kind.kind() + " " + key;
    }
  }

  static RuleResource of(Kind kind, ObjectNode object) {
    return new RuleResource(
        new Id(kind, Key.of(object)), Generation.of(object), Trim.labels(object));
  }

  String namespace() {
    return id.key().namespace();
  }

  /** The name of its file in Loki, which is NAMESPACE_NAME_UID. */
  String file() {
    String name = id.key().name();
    return String.join(
        "_",
        namespace(),
        name.substring(0, Math.min(name.length(), LONGEST_NAME)),
        generation.uid());
  }

  static String namespaceOf(String file) {
    return file.split("_", 2)[0];
  }
}
