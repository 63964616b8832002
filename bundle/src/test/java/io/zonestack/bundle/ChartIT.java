package io.zonestack.bundle;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.cli.Main;
import io.zonestack.install.Installation;
import io.zonestack.kube.Json;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the real helm renders from the chart, with no cluster. */
class ChartIT {
  private static final String HOME = "zonestack-system";
  private static final String DIGEST =
      "sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef";

  /** The flags of {@code run} that the chart decides, or that only serve outside a cluster. */
  private static final Set<String> FIXED_FLAGS =
      Set.of(
          "help version stack-trace kubeconfig context namespace cluster-role listen-address http-port webhook-port webhook-url"
              .split(" "));

  @TempDir static Path home;
  private final Helm helm = new Helm(home, home.resolve("no-kubeconfig"));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "zonestack-system | {} | ''",
        "010 | {image: {repository: 'registry.example.com:5000/z', tag: '1.10'}, settings: {tokenReviewNamespaces: []}}"
            + " | --image registry.example.com:5000/z:1.10 --token-review-namespaces=-",
        "no | {settings: {watchNamespaces: [obs, 'no', '1e3', obs], tokenReviewNamespaces: [b, a]}, apiServerCidrs: [10.0.0.0/28, 'fd00::/64']}"
            + " | --watch-namespaces obs,no,1e3,obs --token-review-namespaces b,a --api-server-cidrs 10.0.0.0/28,fd00::/64",
        "zonestack-system | {crds: {enabled: false}, settings: {watchNamespaces: [obs]}, image: {digest: '"
            + DIGEST
            + "'}} | --no-crds --watch-namespaces obs --image localhost/zonestack@"
            + DIGEST,
        "obs | {podLabels: null, tolerations: null, settings: {watchNamespaces: null}, image: {tag: t, digest: '"
            + DIGEST
            + "'}} | --image localhost/zonestack:t@"
            + DIGEST
      })
  void rendersWhatInstallPrintsButTheNamespace(String namespace, String values, String flags)
      throws IOException {
    List<JsonNode> printed = Helm.objects(zonestack("install -n " + namespace + " " + flags));
    printed.removeIf(object -> object.path("kind").asText().equals("Namespace"));
    for (JsonNode object : printed) {
      if (object.path("kind").asText().equals("CustomResourceDefinition")) {
        object.withObject("/metadata/annotations").put("helm.sh/resource-policy", "keep");
      }
    }
    assertThat(render(namespace, values)).containsExactlyInAnyOrderElementsOf(printed);
  }

  @Test
  void monitoringAddsWhatItsKustomizationBuilds() throws IOException {
    var kustomize = new ProcessBuilder("kubectl", "kustomize", "../deploy/monitoring");
    kustomize.environment().keySet().retainAll(List.of("PATH"));
    String built = Run.of(kustomize, "").output();
    List<JsonNode> expected = Helm.objects(built);
    expected.forEach(object -> object.withObject("/metadata/labels").put("release", "true"));

    List<JsonNode> added =
        render(
            HOME,
            "monitoring: {podMonitor: true, alerts: true, dashboard: true, labels: {release: 'true'}}");
    added.removeAll(render(HOME, "{}"));

    assertThat(built).contains("{{ $labels.namespace }}");
    assertThat(added).hasSize(3).containsExactlyInAnyOrderElementsOf(expected);
  }

  @Test
  void placementAndAdditionsReachThePodAndTextStaysText() throws IOException {
    JsonNode given =
        Yaml.TREES.readTree(
            """
            imagePullSecrets: [{name: "007"}]
            nodeSelector: {spot: "no", empty: ""}
            tolerations: [{key: dedicated, value: "1e3", effect: NoExecute, tolerationSeconds: 10000000}]
            affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: rack, labelSelector: {matchLabels: {a: "null"}}}]}}
            priorityClassName: "true"
            topologySpreadConstraints: [{topologyKey: rack, maxSkew: 2, whenUnsatisfiable: DoNotSchedule}]
            """);
    ObjectNode values = given.deepCopy();
    values.setAll(
        (ObjectNode)
            Yaml.TREES.readTree(
                """
                image: {pullPolicy: Always}
                resources: {limits: {memory: 1Gi, cpu: 2}}
                podLabels: {team: "010", empty: ""}
                enabled: true
                extraVolumes: [{name: ca, configMap: {name: ca}}, {name: x, emptyDir: {sizeLimit: 1Mi}}]
                extraVolumeMounts: [{name: ca, mountPath: /ca}]
                """));
    String text = "{{ .Release.Name }} <no value> \"é\" 'a': \\n #\n---\nkind: Secret\n";
    values.putObject("podAnnotations").put("note", text);
    values.withObject("/serviceAccount/annotations").put("note", text);
    values.putArray("extraEnv").addObject().put("name", "NOTE").put("value", text);

    List<JsonNode> objects = render(HOME, values.toString());

    JsonNode pod = only(objects, "Deployment").at("/spec/template");
    given.forEachEntry((field, value) -> assertThat(pod.path("spec").get(field)).isEqualTo(value));
    assertThat(pod.at("/metadata/labels"))
        .isEqualTo(
            Yaml.tree(Map.of("app.kubernetes.io/name", "zonestack", "team", "010", "empty", "")));
    assertThat(pod.at("/metadata/annotations").valueStream().map(JsonNode::asText))
        .containsExactlyInAnyOrder(text, "tmp");
    assertThat(only(objects, "ServiceAccount").at("/metadata/annotations/note").asText())
        .isEqualTo(text);
    assertThat(variables(objects)).containsEntry("NOTE", text);
    assertThat(pod.at("/spec/volumes/1")).isEqualTo(values.at("/extraVolumes/0"));
    assertThat(pod.at("/spec/volumes/2")).isEqualTo(values.at("/extraVolumes/1"));
    JsonNode container = pod.at("/spec/containers/0");
    assertThat(container.at("/volumeMounts/1")).isEqualTo(values.at("/extraVolumeMounts/0"));
    assertThat(container.at("/resources/limits")).isEqualTo(values.at("/resources/limits"));
    assertThat(container.at("/resources/requests").fieldNames())
        .toIterable()
        .contains("cpu", "memory");
    assertThat(container.path("imagePullPolicy").asText()).isEqualTo("Always");
  }

  @Test
  void everyFlagOfRunIsASetting() throws IOException {
    ObjectNode settings = Json.object();
    Yaml.read(Chart.FOLDER + "/values.schema.json")
        .at("/properties/settings/properties")
        .forEachEntry(
            (name, schema) ->
                settings.set(
                    name,
                    schema.has("default") ? schema.get("default") : schema.at("/examples/0")));
    settings.put("noWebhooks", true).put("zoneTracker", "s3://b/$(POD_NAME)");
    settings.putArray("watchNamespaces").add("b").add("a");
    List<String> wanted =
        Pattern.compile("(?m)^ {2,6}(?:-\\w, )?--([-a-z]+)")
            .matcher(zonestack("run --help"))
            .results()
            .map(flag -> flag.group(1))
            .filter(flag -> !FIXED_FLAGS.contains(flag))
            .map(flag -> "ZONESTACK_" + flag.replace('-', '_').toUpperCase(Locale.ROOT))
            .toList();

    Map<String, String> variables = variables(render(HOME, "settings: " + settings));

    assertThat(wanted).hasSize(settings.size()).isSubsetOf(variables.keySet());
    assertThat(variables)
        .containsEntry("ZONESTACK_NO_WEBHOOKS", "true")
        .containsEntry("ZONESTACK_WATCH_NAMESPACES", "a,b")
        .containsEntry("ZONESTACK_ZONE_TRACKER", "s3://b/$$(POD_NAME)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "replicaCount: 3 | replicaCount",
        "image: {tag: 1.10} | /image/tag",
        "image: {repository: 'registry.example.com/zonestack:1'} | /image/repository",
        "image: {digest: abc} | /image/digest",
        "imagePullSecrets: [mirror] | /imagePullSecrets/0",
        "settings: {watchNamespace: [obs]} | watchNamespace",
        "settings: {watchNamespaces: ['a,b']} | /settings/watchNamespaces/0",
        "settings: {tokenReviewNamespaces: null} | tokenReviewNamespaces",
        "settings: {allowedNodeLabels: []} | /settings/allowedNodeLabels",
        "settings: {leaseDuration: '15'} | /settings/leaseDuration",
        "apiServerCidrs: [10.0.0.0/33] | /apiServerCidrs/0",
        "resources: {limits: {memory: 1GB}} | /resources/limits/memory",
        "affinity: {nodeAffinity: {required: {}}} | /affinity/nodeAffinity",
        "nodeSelector: {spot: true} | /nodeSelector/spot",
        "podLabels: {app.kubernetes.io/name: other} | /podLabels",
        "extraEnv: [{name: ZONESTACK_WATCH_NAMESPACES, value: a}] | under `settings`",
        "monitoring: {alerts: 'false'} | /monitoring/alerts"
      })
  void aWrongValueIsRefusedByName(String values, String message) {
    Run run = helm.run(values, "template", Helm.CHART, "-f-");
    assertThat(run.exit()).isEqualTo(1);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains(message);
  }

  @Test
  void passesLintAndHasTheProjectsVersion() {
    helm.run("", "lint", "--strict", Helm.CHART).output();
    assertThat(helm.run("", "show", "chart", Helm.CHART).output())
        .contains("\nversion: " + Installation.VERSION + "\n");
  }

  private List<JsonNode> render(String namespace, String values) throws IOException {
    return Helm.objects(
        helm.run(values, "template", "any.name", Helm.CHART, "-n", namespace, "-f-").output());
  }

  private static JsonNode only(List<JsonNode> objects, String kind) {
    var found = objects.stream().filter(it -> it.path("kind").asText().equals(kind)).toList();
    assertThat(found).hasSize(1);
    return found.get(0);
  }

  private static Map<String, String> variables(List<JsonNode> objects) {
    Map<String, String> variables = new HashMap<>();
    only(objects, "Deployment")
        .at("/spec/template/spec/containers/0/env")
        .forEach(it -> variables.put(it.path("name").asText(), it.path("value").asText()));
    return variables;
  }

  private static String zonestack(String command) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int exit = Main.execute(new PrintWriter(out), new PrintWriter(err), command.split(" +"));
    assertThat(exit).as("%s", err).isZero();
    return out.toString();
  }
}
