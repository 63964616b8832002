package io.zonestack.bundle;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The real helm, with folders and a kubeconfig of its own, and none of the user's settings. */
record Helm(Path home, Path kubeconfig) {
  static final String CHART = "../" + Chart.FOLDER;

  /** Runs helm, with {@code values} on its standard input for {@code -f -}. */
  Run run(String values, String... arguments) {
    ProcessBuilder builder = new ProcessBuilder("helm");
    builder.command().addAll(List.of(arguments));
    Map<String, String> environment = builder.environment();
    environment.keySet().retainAll(List.of("PATH"));
    for (String folder : List.of("HOME", "HELM_CACHE_HOME", "HELM_CONFIG_HOME", "HELM_DATA_HOME")) {
      environment.put(folder, home.resolve(folder).toString());
    }
    environment.put("KUBECONFIG", kubeconfig.toString());
    return Run.of(builder, values);
  }

  static List<JsonNode> objects(String yaml) throws IOException {
    return Yaml.TREES.readerFor(JsonNode.class).<JsonNode>readValues(yaml).readAll();
  }
}
