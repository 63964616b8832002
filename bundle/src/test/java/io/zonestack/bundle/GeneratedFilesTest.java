package io.zonestack.bundle;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.install.InstallSettings;
import io.zonestack.install.Installation;
import io.zonestack.plan.Environment;
import io.zonestack.plan.Planner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class GeneratedFilesTest {
  private static final Path ROOT = Path.of("..");
  private static final String CSV = "bundle/manifests/zonestack.clusterserviceversion.yaml";

  @Test
  void committedFilesAreCurrent() throws IOException {
    Map<String, String> files = GeneratedFiles.of(System.getProperty("image.name"));
    List<String> stale = new ArrayList<>();
    for (var file : files.entrySet()) {
      Path path = ROOT.resolve(file.getKey());
      if (Boolean.getBoolean("generate")) {
        Files.createDirectories(path.getParent());
        Files.writeString(path, file.getValue());
      }
      if (!Files.exists(path) || !Files.readString(path).equals(file.getValue())) {
        stale.add(file.getKey());
      }
    }
    assertThat(stale).as("stale files; run bundle/generate").isEmpty();
    for (String folder : GeneratedFiles.FOLDERS) {
      try (var present = Files.walk(ROOT.resolve(folder))) {
        assertThat(
                present.filter(Files::isRegularFile).map(path -> ROOT.relativize(path).toString()))
            .filteredOn(path -> !Chart.HAND_WRITTEN.contains(path))
            .as("files that are no longer generated; delete them")
            .isSubsetOf(files.keySet());
      }
    }
  }

  @Test
  void installNamesTheVersionAndImageThatTheBuildMakes() {
    assertThat(Installation.VERSION).isEqualTo(System.getProperty("project.version"));
    assertThat(InstallSettings.DEFAULT_IMAGE).isEqualTo(System.getProperty("image.name"));
  }

  @Test
  void theExampleStackIsValid() throws IOException {
    JsonNode stack = Yaml.read("bundle/src/olm/examples.yaml").get(0);
    assertThat(Planner.plan((ObjectNode) stack, Environment.offline()).problems()).isEmpty();
  }

  @Test
  void everyDescriptorIsDescribed() throws IOException {
    for (JsonNode owned : Yaml.read(CSV).at("/spec/customresourcedefinitions/owned")) {
      for (String part : List.of("specDescriptors", "statusDescriptors")) {
        assertThat(owned.path(part))
            .isNotEmpty()
            .allMatch(descriptor -> descriptor.hasNonNull("description"));
      }
    }
  }

  @Test
  void olmIsAskedToCopyNoRightToListSecrets() throws IOException {
    assertThat(Yaml.read(CSV).at("/spec/install/spec").findParents("resources"))
        .filteredOn(rule -> rule.path("resources").toString().contains("secrets"))
        .extracting(rule -> rule.path("verbs").toString())
        .containsExactly("[\"get\",\"create\",\"update\",\"delete\"]");
  }

  @Test
  void anotherImageReachesTheBundleTheCatalogTheKustomizationAndTheChart() throws IOException {
    Map<String, String> files = GeneratedFiles.of("mirror.example:5000/ops/zonestack:7");
    assertThat(files.values()).noneMatch(text -> text.contains(InstallSettings.DEFAULT_IMAGE));
    assertThat(files.get("bundle/catalog/zonestack.yaml"))
        .contains("mirror.example:5000/ops/zonestack-bundle:" + Installation.VERSION);
    assertThat(files.get(Chart.FOLDER + "/values.yaml"))
        .contains("repository: \"mirror.example:5000/ops/zonestack\"");
    assertThat(files.get(Chart.FOLDER + "/Chart.yaml")).contains("appVersion: \"7\"");
  }
}
