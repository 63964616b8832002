package io.zonestack.bundle;

import io.zonestack.install.InstallSettings;
import io.zonestack.install.Installation;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The text of every generated file, by its path from the repository's root. */
final class GeneratedFiles {
  /** Folders that hold generated files alone, but for {@link Chart#HAND_WRITTEN}. */
  static final List<String> FOLDERS =
      List.of("bundle/manifests", "bundle/metadata", "bundle/catalog", Chart.FOLDER);

  private GeneratedFiles() {}

  static Map<String, String> of(String image) throws IOException {
    var settings =
        new InstallSettings(InstallSettings.DEFAULT_NAMESPACE, image, List.of(), List.of());
    Map<String, String> files = new TreeMap<>(OlmBundle.files(settings));
    files.put("deploy/crds.yaml", Yaml.file(Installation.crds()));
    files.put("deploy/operator.yaml", Yaml.file(Installation.withoutCrds(settings)));
    files.putAll(Chart.files(settings));
    return files;
  }
}
