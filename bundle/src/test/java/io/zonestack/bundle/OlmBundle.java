package io.zonestack.bundle;

import static io.zonestack.install.Installation.NAME;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.rbac.ClusterRoleBuilder;
import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import io.zonestack.api.Keys;
import io.zonestack.install.InstallSettings;
import io.zonestack.install.Installation;
import io.zonestack.stack.GatewayAuthorizer;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The files of the OLM bundle and its catalog, by their paths from the repository's root. */
final class OlmBundle {
  /**
   * What the bundle holds beside the CRDs and the ClusterServiceVersion. The Role is here because
   * OLM would copy it to every watched namespace if it stood among the permissions. OLM makes the
   * service account and the aggregated roles itself. The gateways' ClusterRole is added by its
   * name, which must not be generated.
   */
  private static final Set<String> EXTRA_KINDS =
      Set.of("Role", "RoleBinding", "Service", "PodDisruptionBudget");

  /**
   * The name that OLM v1 generates for the ClusterRole of 0.1.0, which owns that release's webhook
   * configurations. OLM v1 deletes what a new bundle lacks before the new pods run, so this bundle
   * holds an empty role of that name. A release that does not replace 0.1.0 needs none.
   */
  private static final String REPLACED_OWNER =
      "zonestack.v0.1.0-zo-o7fg4yqtykunzyijve3mhoxuffmkuiijtpzyem8t1n9";

  private final Map<String, String> files = new TreeMap<>();
  private final InstallSettings settings;

  private OlmBundle(InstallSettings settings) {
    this.settings = settings;
  }

  static Map<String, String> files(InstallSettings settings) throws IOException {
    OlmBundle bundle = new OlmBundle(settings);
    ObjectNode csv = bundle.manifests();
    bundle.metadata();
    bundle.files.put("bundle/catalog/" + NAME + ".yaml", Catalog.of(csv, settings.image()));
    return bundle.files;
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
    manifest(
        new ClusterRoleBuilder()
            .withNewMetadata()
            .withName(REPLACED_OWNER)
            .addToLabels(Keys.NAME, NAME)
            .endMetadata()
            .build());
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
            Catalog.CHANNEL,
            "channel.default",
            Catalog.CHANNEL)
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
}
