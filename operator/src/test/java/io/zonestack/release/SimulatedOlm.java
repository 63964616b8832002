package io.zonestack.release;

import static io.zonestack.testing.Eventually.eventually;
import static io.zonestack.testing.TestCluster.HOME;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.rbac.ClusterRole;
import io.fabric8.kubernetes.api.model.rbac.ClusterRoleBindingBuilder;
import io.fabric8.kubernetes.api.model.rbac.ClusterRoleBuilder;
import io.fabric8.kubernetes.api.model.rbac.PolicyRule;
import io.fabric8.kubernetes.api.model.rbac.Subject;
import io.zonestack.devcluster.DevCluster;
import io.zonestack.kube.Json;
import io.zonestack.testing.OperatorBuild;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Makes and deletes a bundle's objects as OLM does for all namespaces, but for the Deployment. */
final class SimulatedOlm {
  private final DevCluster cluster;

  SimulatedOlm(DevCluster cluster) {
    this.cluster = cluster;
  }

  /** Applies the manifests that stand beside the CSV, and returns the ClusterRoles among them. */
  List<HasMetadata> applyManifests(OperatorBuild build) throws IOException {
    List<String> command = new ArrayList<>(List.of("apply", "--server-side", "-n", HOME));
    List<HasMetadata> roles = new ArrayList<>();
    try (Stream<Path> files = Files.list(csv(build).getParent())) {
      for (Path file : files.filter(it -> !it.equals(csv(build))).toList()) {
        command.add("--filename=" + file);
        if (file.toString().endsWith(".clusterrole.yaml")) {
          roles.add(read(file, ClusterRole.class));
        }
      }
    }
    cluster.kubectl(command.toArray(String[]::new)).orThrow();
    cluster.awaitCrds();
    return roles;
  }

  /** Makes OLM v0's roles and bindings for a CSV. The first is the one that may write webhooks. */
  List<HasMetadata> generateV0Roles(OperatorBuild build, String csvName) throws IOException {
    Map<String, String> labels = Map.of("olm.owner", csvName, "olm.owner.namespace", HOME);
    return generate(build, labels, rules -> csvName + "-" + hash(rules).substring(0, 8));
  }

  /** Makes OLM v1's roles and bindings for a CSV, under the names that OLM v1 gives them. */
  List<HasMetadata> generateV1Roles(OperatorBuild build, String csvName) throws IOException {
    String base = csvName + "-zonestack";
    return generate(
        build, Map.of(), rules -> base.substring(0, 62 - hash(rules).length()) + "-" + hash(rules));
  }

  private List<HasMetadata> generate(
      OperatorBuild build, Map<String, String> labels, Function<JsonNode, String> nameOfRules)
      throws IOException {
    JsonNode install = read(csv(build), JsonNode.class).at("/spec/install/spec");
    List<HasMetadata> objects = new ArrayList<>();
    for (String scope : List.of("clusterPermissions", "permissions")) {
      JsonNode rules = install.at("/" + scope + "/0/rules");
      ClusterRole role =
          new ClusterRoleBuilder()
              .withNewMetadata()
              .withName(nameOfRules.apply(rules))
              .withLabels(labels)
              .endMetadata()
              .withRules(Json.MAPPER.convertValue(rules, PolicyRule[].class))
              .build();
      objects.add(role);
      objects.add(
          new ClusterRoleBindingBuilder()
              .withMetadata(role.getMetadata())
              .withNewRoleRef("rbac.authorization.k8s.io", "ClusterRole", name(role))
              .withSubjects(new Subject(null, "ServiceAccount", "zonestack", HOME))
              .build());
    }
    objects.forEach(it -> cluster.client().resource(it).create());
    return objects;
  }

  /**
   * Deletes the objects, and waits until garbage collection has dealt with what each role owned.
   */
  void delete(List<HasMetadata> objects) {
    ConfigMap witness = new ConfigMapBuilder().withNewMetadata().withName("witness").and().build();
    for (HasMetadata object : objects) {
      witness.addOwnerReference(cluster.client().resource(object).require());
    }
    var stored = cluster.client().configMaps().inNamespace(HOME).resource(witness);
    stored.create();
    objects.forEach(it -> cluster.client().resource(it).delete());
    eventually(() -> assertThat(stored.get()).isNull());
  }

  static String name(HasMetadata object) {
    return object.getMetadata().getName();
  }

  /** OLM v1's hash of a permission: that of its JSON, with the fields in Go's order. */
  private static String hash(JsonNode rules) {
    ObjectNode permission = Json.object().put("serviceAccountName", "zonestack");
    ArrayNode ordered = permission.putArray("rules");
    for (JsonNode rule : rules) {
      ObjectNode copy = ordered.addObject();
      Stream.of("verbs", "apiGroups", "resources", "resourceNames")
          .filter(rule::has)
          .forEach(field -> copy.set(field, rule.get(field)));
    }
    try {
      byte[] json = (permission + "\n").getBytes(UTF_8);
      return new BigInteger(1, MessageDigest.getInstance("SHA-224").digest(json)).toString(36);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Path csv(OperatorBuild build) {
    return build.root().resolve("bundle/manifests/zonestack.clusterserviceversion.yaml");
  }

  private <T> T read(Path file, Class<T> type) throws IOException {
    return cluster.client().getKubernetesSerialization().unmarshal(Files.readString(file), type);
  }
}
