package io.zonestack.bundle;

import static io.zonestack.install.Installation.NAME;
import static io.zonestack.install.Installation.VERSION;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarBuilder;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaProps;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.rbac.PolicyRule;
import io.zonestack.install.Installation;
import io.zonestack.install.Permissions;
import io.zonestack.plan.Environment;
import io.zonestack.render.Output;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Completes the written part of the ClusterServiceVersion from the CRDs and the Deployment. */
final class ServiceVersion {
  /** The release that OLM upgrades to this one. */
  private static final String REPLACES = NAME + ".v0.1.0";

  private static final String LOKI = Environment.DEFAULT_IMAGE;

  /** The fields that a console has a better control for than a text box. */
  private static final Map<String, String> CONTROLS =
      Map.of(
          "conditions", "urn:alm:descriptor:io.kubernetes.conditions",
          "storageClassName", "urn:alm:descriptor:io.kubernetes:StorageClass",
          "storage.secret.name", "urn:alm:descriptor:io.kubernetes:Secret",
          "storage.tls.caName", "urn:alm:descriptor:io.kubernetes:ConfigMap");

  private ServiceVersion() {}

  static ObjectNode of(Deployment deployment, String image) throws IOException {
    ObjectNode csv = (ObjectNode) Yaml.read("bundle/src/olm/clusterserviceversion.yaml");
    csv.withObject("/metadata").put("name", NAME + ".v" + VERSION);
    csv.withObject("/metadata/annotations")
        .put("containerImage", image)
        .put("alm-examples", Output.json(Yaml.read("bundle/src/olm/examples.yaml")));

    ObjectNode spec = csv.withObject("/spec").put("version", VERSION).put("replaces", REPLACES);
    byte[] icon = Files.readAllBytes(Path.of("src/olm/icon.svg"));
    spec.putArray("icon")
        .addObject()
        .put("mediatype", "image/svg+xml")
        .put("base64data", Base64.getEncoder().encodeToString(icon));
    ArrayNode images = spec.putArray("relatedImages");
    images.addObject().put("name", "operator").put("image", image);
    images.addObject().put("name", "loki").put("image", LOKI);
    for (JsonNode owned : spec.at("/customresourcedefinitions/owned")) {
      describe((ObjectNode) owned);
    }

    ObjectNode install = spec.putObject("install").put("strategy", "deployment").putObject("spec");
    List<PolicyRule> cluster = new ArrayList<>(Permissions.cluster());
    cluster.add(Permissions.findClusterRoles());
    grant(install.putArray("clusterPermissions"), cluster);
    grant(install.putArray("permissions"), Permissions.watched());
    ObjectNode entry = install.putArray("deployments").addObject().put("name", NAME);
    entry.set("label", Yaml.tree(deployment.getMetadata().getLabels()));
    entry.set("spec", Yaml.tree(underOlm(deployment).getSpec()));
    return csv;
  }

  /** OLM chooses the watched namespaces and the ClusterRole's name, and mirrors related images. */
  private static Deployment underOlm(Deployment deployment) {
    Deployment copy = deployment.edit().build();
    List<EnvVar> env = copy.getSpec().getTemplate().getSpec().getContainers().get(0).getEnv();
    env.removeIf(variable -> variable.getName().equals("ZONESTACK_CLUSTER_ROLE"));
    env.add(
        new EnvVarBuilder()
            .withName("ZONESTACK_WATCH_NAMESPACES")
            .withNewValueFrom()
            .withNewFieldRef(null, "metadata.annotations['olm.targetNamespaces']")
            .endValueFrom()
            .build());
    env.add(new EnvVar("RELATED_IMAGE_LOKI", LOKI, null));
    return copy;
  }

  private static void grant(ArrayNode permissions, List<PolicyRule> rules) {
    permissions.addObject().put("serviceAccountName", NAME).set("rules", Yaml.tree(rules));
  }

  private static void describe(ObjectNode owned) {
    CustomResourceDefinition crd =
        Installation.crds().stream()
            .filter(it -> it.getSpec().getNames().getKind().equals(owned.path("kind").asText()))
            .findFirst()
            .orElseThrow();
    var version = crd.getSpec().getVersions().get(0);
    owned.put("name", crd.getMetadata().getName()).put("version", version.getName());
    var parts = version.getSchema().getOpenAPIV3Schema().getProperties();
    addDescriptors(owned.putArray("specDescriptors"), "", parts.get("spec"));
    addDescriptors(owned.putArray("statusDescriptors"), "", parts.get("status"));
  }

  /** Describes each top-level field, and each deeper one that has a control of its own. */
  private static void addDescriptors(ArrayNode descriptors, String prefix, JSONSchemaProps parent) {
    new TreeMap<>(parent.getProperties())
        .forEach(
            (field, schema) -> {
              String path = prefix + field;
              if (prefix.isEmpty() || CONTROLS.containsKey(path)) {
                ObjectNode descriptor =
                    descriptors.addObject().put("path", path).put("displayName", title(path));
                descriptor.put("description", schema.getDescription());
                if (CONTROLS.containsKey(path)) {
                  descriptor.putArray("x-descriptors").add(CONTROLS.get(path));
                }
              }
              addDescriptors(descriptors, path + ".", schema);
            });
  }

  private static String title(String path) {
    String words = path.replaceAll("([A-Z])", " $1").replace('.', ' ');
    return Character.toUpperCase(words.charAt(0)) + words.substring(1).toLowerCase(Locale.ROOT);
  }
}
