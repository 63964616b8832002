package io.zonestack.bundle;

import static io.zonestack.install.InstallSettings.DEFAULT_NAMESPACE;
import static io.zonestack.install.Installation.NAME;
import static io.zonestack.install.Installation.VERSION;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.install.InstallSettings;
import io.zonestack.install.Installation;
import io.zonestack.kube.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The Helm chart: the objects of {@code zonestack install}, with values in the place of its flags.
 * No name holds the release's, because the operator finds its objects by their names, and the
 * webhook configurations last only as long as the ClusterRole that owns them.
 */
final class Chart {
  static final String FOLDER = "deploy/helm/" + NAME;

  /** The chart's files that are not generated. */
  static final Set<String> HAND_WRITTEN =
      Set.of(FOLDER + "/templates/_helpers.tpl", FOLDER + "/templates/NOTES.txt");

  /** An image's repository, tag and digest. */
  private static final Pattern IMAGE = Pattern.compile("(.+?)(?::([^/@]+))?(?:@(.+))?");

  /** These two stand for the release's namespace, and for each watched one. */
  private static final String HOME = "HOME";

  private static final String WATCHED = "WATCHED";

  private static final String RELEASE_NAMESPACE = "$.Release.Namespace";
  private static final String WATCH_NAMESPACES = "$.Values.settings.watchNamespaces";

  /** The variables that the value {@code settings} sets in the chart. */
  private static final Set<String> SETTINGS =
      Set.of("ZONESTACK_LOG_FORMAT", "ZONESTACK_TOKEN_REVIEW_NAMESPACES");

  private Chart() {}

  static Map<String, String> files(InstallSettings settings) throws IOException {
    Matcher image = IMAGE.matcher(settings.image());
    if (!image.matches()) {
      throw new IllegalArgumentException("the image has no name");
    }
    JsonNode pod =
        objects(List.of(), List.of()).stream()
            .flatMap(object -> object.findParents("containers").stream())
            .findFirst()
            .orElseThrow();
    ChartValues values =
        new ChartValues(
            Map.of(
                "image.repository", image.group(1),
                "image.digest", Objects.toString(image.group(3), ""),
                "settings.logFormat", variable(pod, "ZONESTACK_LOG_FORMAT"),
                "settings.tokenReviewNamespaces", settings.tokenReviewNamespaces(),
                "resources", pod.at("/containers/0/resources"),
                "topologySpreadConstraints", pod.path("topologySpreadConstraints")));
    return Map.of(
        FOLDER + "/Chart.yaml", metadata(Objects.toString(image.group(2), VERSION)),
        FOLDER + "/values.yaml", values.values(),
        FOLDER + "/values.schema.json", values.schema(),
        FOLDER + "/templates/crds.yaml", crds(),
        FOLDER + "/templates/operator.yaml", operator(),
        FOLDER + "/templates/monitoring.yaml", monitoring());
  }

  private static String metadata(String imageTag) {
    ObjectNode chart =
        Json.object()
            .put("apiVersion", "v2")
            .put("name", NAME)
            .put("description", "Runs Grafana Loki and other replicated services across zones.")
            .put("version", VERSION)
            .put("appVersion", imageTag)
            .put("kubeVersion", ">=1.30.0-0");
    return Yaml.file(List.of(chart));
  }

  /** The CRDs are templates, because Helm never upgrades those in a chart's crds folder. */
  private static String crds() {
    ChartTemplate template = new ChartTemplate();
    for (var crd : Installation.crds()) {
      ObjectNode object = Json.tree(crd);
      object.withObject("/metadata/annotations").put("helm.sh/resource-policy", "keep");
      template.write("if $.Values.crds.enabled", object);
    }
    return template.text();
  }

  /** Compares installs with and without each flag, to learn which objects depend on it. */
  private static String operator() {
    List<ObjectNode> plain = objects(List.of(), List.of());
    List<ObjectNode> narrowed = objects(List.of(WATCHED), List.of());
    ChartTemplate template = new ChartTemplate();
    for (ObjectNode object : plain) {
      boolean always =
          narrowed.contains(object) || object.path("kind").asText().equals("Deployment");
      template.write(always ? "" : "if not " + WATCH_NAMESPACES, fill(template, object));
    }
    for (ObjectNode object : narrowed) {
      if (object.at("/metadata/namespace").asText().equals(WATCHED)) {
        String each = "range " + WATCH_NAMESPACES + " | default list | uniq";
        template.write(each, fill(template, object));
      }
    }
    for (ObjectNode object : objects(List.of(), List.of("0.0.0.0/0"))) {
      if (!plain.contains(object)) {
        template.write("if $.Values.apiServerCidrs", fill(template, object));
      }
    }
    return template.text();
  }

  private static List<ObjectNode> objects(List<String> watched, List<String> cidrs) {
    var settings = new InstallSettings(HOME, InstallSettings.DEFAULT_IMAGE, watched, cidrs);
    return Installation.withoutCrds(settings).stream().map(Json::tree).toList();
  }

  /** Returns a copy of the object with pipelines in the fields that the release decides. */
  private static ObjectNode fill(ChartTemplate template, ObjectNode original) {
    ObjectNode object = original.deepCopy();
    for (JsonNode parent : object.findParents("namespace")) {
      boolean watched = parent.path("namespace").asText().equals(WATCHED);
      template.set(parent, "namespace", watched ? "." : RELEASE_NAMESPACE);
    }
    JsonNode metadata = object.path("metadata");
    String name = metadata.path("name").asText();
    if (name.endsWith(":" + HOME)) {
      // A binding's name holds the operator's namespace, unless that is the default one.
      String pipeline =
          "print \"%s\" %s | trimSuffix \":%s\""
              .formatted(name.replace(HOME, ""), RELEASE_NAMESPACE, DEFAULT_NAMESPACE);
      template.set(metadata, "name", pipeline);
    }
    switch (object.path("kind").asText()) {
      case "Deployment" -> fillPod(template, object.at("/spec/template"));
      case "ServiceAccount" ->
          template.setIfGiven(metadata, "annotations", "serviceAccount.annotations");
      case "NetworkPolicy" ->
          template.append(
              object.withArray("/spec/ingress/0/from").removeAll(),
              "$.Values.apiServerCidrs",
              "dict \"ipBlock\" (dict \"cidr\" .)");
      default -> {}
    }
    return object;
  }

  private static void fillPod(ChartTemplate template, JsonNode pod) {
    template.merge(pod.path("metadata"), "labels", "podLabels");
    template.merge(pod.path("metadata"), "annotations", "podAnnotations");
    JsonNode spec = pod.path("spec");
    for (String field :
        "imagePullSecrets nodeSelector tolerations affinity priorityClassName topologySpreadConstraints"
            .split(" ")) {
      template.setIfGiven(spec, field, field);
    }
    template.append(spec.path("volumes"), "$.Values.extraVolumes", ".");

    JsonNode container = spec.at("/containers/0");
    template.set(container, "image", "include \"zonestack.image\" $");
    template.setIfGiven(container, "imagePullPolicy", "image.pullPolicy");
    template.setIfGiven(container, "resources", "resources");
    template.append(container.path("volumeMounts"), "$.Values.extraVolumeMounts", ".");
    ArrayNode env = container.withArrayProperty("env");
    env.removeIf(variable -> SETTINGS.contains(variable.path("name").asText()));
    template.append(env, "include \"zonestack.env\" $ | fromJsonArray", ".");
  }

  private static JsonNode variable(JsonNode pod, String name) {
    return pod.at("/containers/0/env")
        .valueStream()
        .filter(variable -> variable.path("name").asText().equals(name))
        .findFirst()
        .orElseThrow()
        .path("value");
  }

  /** The objects of the kustomization in deploy/monitoring. */
  private static String monitoring() throws IOException {
    JsonNode generator =
        Yaml.read("deploy/monitoring/kustomization.yaml").at("/configMapGenerator/0");
    ObjectNode dashboard = Json.object().put("apiVersion", "v1").put("kind", "ConfigMap");
    dashboard
        .putObject("metadata")
        .put("name", generator.path("name").asText())
        .set("labels", generator.at("/options/labels"));
    dashboard
        .putObject("data")
        .put(NAME + ".json", Files.readString(Path.of("../deploy/monitoring/dashboard.json")));

    ChartTemplate template = new ChartTemplate();
    writeIfOn(template, "podMonitor", Yaml.read("deploy/monitoring/podmonitor.yaml"));
    writeIfOn(template, "alerts", Yaml.read("deploy/monitoring/alerts.yaml"));
    writeIfOn(template, "dashboard", dashboard);
    return template.text();
  }

  private static void writeIfOn(ChartTemplate template, String value, JsonNode object) {
    template.set(object.path("metadata"), "namespace", RELEASE_NAMESPACE);
    template.merge(object.path("metadata"), "labels", "monitoring.labels");
    template.write("if $.Values.monitoring." + value, object);
  }
}
