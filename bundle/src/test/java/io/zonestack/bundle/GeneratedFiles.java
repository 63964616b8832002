package io.zonestack.bundle;

import static io.zonestack.install.Installation.NAME;
import static io.zonestack.install.Installation.VERSION;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import io.zonestack.install.InstallSettings;
import io.zonestack.install.Installation;
import io.zonestack.stack.GatewayAuthorizer;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The text of every generated file, by its path from the repository's root. */
final class GeneratedFiles {
  /** Folders that hold generated files alone. */
  static final List<String> FOLDERS =
      List.of("bundle/manifests", "bundle/metadata", "bundle/catalog");

  private static final String CHANNEL = "candidate";

  /**
   * What the bundle holds beside the CRDs and the ClusterServiceVersion. The Role is here because
   * OLM would copy it to every watched namespace if it stood among the permissions. OLM makes the
   * service account and the aggregated roles itself. The gateways' ClusterRole is added by its
   * name, which must not be generated.
   */
  private static final Set<String> EXTRA_KINDS =
      Set.of("Role", "RoleBinding", "Service", "PodDisruptionBudget");

  private final Map<String, String> files = new TreeMap<>();
  private final InstallSettings settings;

  private GeneratedFiles(String image) {
    settings = new InstallSettings(InstallSettings.DEFAULT_NAMESPACE, image, List.of(), List.of());
  }

  static Map<String, String> of(String image) throws IOException {
    GeneratedFiles generated = new GeneratedFiles(image);
    generated.kustomization();
    generated.catalog(generated.manifests());
    generated.metadata();
    return generated.files;
  }

  private void kustomization() {
    files.put("deploy/crds.yaml", Yaml.file(Installation.crds()));
    files.put("deploy/operator.yaml", Yaml.file(Installation.withoutCrds(settings)));
  }

  private ObjectNode manifests() throws IOException {
    Installation.crds().forEach(this::manifest);
    List<HasMetadata> objects = Installation.withoutCrds(settings);
    for (HasMetadata object : objects) {
      if (EXTRA_KINDS.contains(object.getKind())
          || object.getMetadata().getName().equals(GatewayAuthorizer.NAME)) {
        object.getMetadata().setNamespace(null);
        if (object instanceof RoleBinding binding) {
          // A service account with no namespace is the one in the binding's own.
          binding.getSubjects().forEach(subject -> subject.setNamespace(null));
        }
        manifest(object);
      }
    }
    HasMetadata deployment =
        objects.stream().filter(Deployment.class::isInstance).findFirst().orElseThrow();
    ObjectNode csv = ServiceVersion.of((Deployment) deployment, settings.image());
    files.put("bundle/manifests/" + NAME + ".clusterserviceversion.yaml", Yaml.file(List.of(csv)));
    return csv;
  }

  private void manifest(HasMetadata object) {
    String name = object.getMetadata().getName() + "." + object.getKind().toLowerCase(Locale.ROOT);
    files.put("bundle/manifests/" + name + ".yaml", Yaml.file(List.of(object)));
  }

  private void metadata() {
    Map<String, String> annotations = new TreeMap<>();
    Map.of(
            "mediatype",
            "registry+v1",
            "manifests",
            "manifests/",
            "metadata",
            "metadata/",
            "package",
            NAME,
            "channels",
            CHANNEL,
            "channel.default",
            CHANNEL)
        .forEach(
            (key, value) ->
                annotations.put("operators.operatorframework.io.bundle." + key + ".v1", value));
    files.put(
        "bundle/metadata/annotations.yaml", Yaml.file(List.of(Map.of("annotations", annotations))));

    StringBuilder dockerfile = new StringBuilder(Yaml.HEADER).append("FROM scratch\n");
    annotations.forEach((key, value) -> dockerfile.append("LABEL " + key + "=" + value + "\n"));
    dockerfile.append("COPY manifests /manifests/\nCOPY metadata /metadata/\n");
    files.put("bundle/bundle.Dockerfile", dockerfile.toString());
  }

  private void catalog(ObjectNode csv) {
    String name = csv.at("/metadata/name").asText();
    ObjectNode entry = document("olm.package", NAME).put("defaultChannel", CHANNEL);
    entry.set("icon", csv.at("/spec/icon/0"));
    ObjectNode channel = document("olm.channel", CHANNEL).put("package", NAME);
    channel.putArray("entries").addObject().put("name", name);

    String image = settings.image().replaceFirst("(:[^/]*|@.*)?$", "-bundle:" + VERSION);
    ObjectNode bundle = document("olm.bundle", name).put("package", NAME).put("image", image);
    ArrayNode properties = bundle.putArray("properties");
    property(properties, "olm.package").put("packageName", NAME).put("version", VERSION);
    for (JsonNode owned : csv.at("/spec/customresourcedefinitions/owned")) {
      property(properties, "olm.gvk")
          .put("group", "zonestack.io")
          .put("kind", owned.path("kind").asText())
          .put("version", owned.path("version").asText());
    }
    ObjectNode listing = property(properties, "olm.csv.metadata");
    listing.set("annotations", csv.at("/metadata/annotations"));
    for (String field :
        "description displayName installModes keywords maturity minKubeVersion provider"
            .split(" ")) {
      listing.set(field, csv.at("/spec/" + field));
    }
    ArrayNode related = bundle.putArray("relatedImages");
    related.addAll((ArrayNode) csv.at("/spec/relatedImages"));
    related.addObject().put("name", "bundle").put("image", image);
    files.put("bundle/catalog/" + NAME + ".yaml", Yaml.file(List.of(entry, channel, bundle)));
  }

  private static ObjectNode document(String schema, String name) {
    return Yaml.TREES.createObjectNode().put("schema", schema).put("name", name);
  }

  private static ObjectNode property(ArrayNode properties, String type) {
    return properties.addObject().put("type", type).putObject("value");
  }
}
