package io.zonestack.cli.inspect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.zonestack.kube.ApiDiscovery;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.Rest;
import io.zonestack.plan.BadInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** An object that a command is about. Bad input throws {@link BadInputException}. */
public record Target(Kind kind, Key key) {
  private static final Pattern NAMESPACE = Pattern.compile("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?");
  private static final Pattern NAME = Pattern.compile("[a-z0-9](?:[-.a-z0-9]{0,251}[a-z0-9])?");
  private static final Pattern SEGMENT = Pattern.compile("(?!\\.\\.?$)[^/%\\p{Cntrl}]{1,253}");
  private static final String SPELLING = "use lower-case letters, digits and dashes";
  private static final Pattern API_VERSION = Pattern.compile("(?:" + NAME + "/)?v[a-z0-9]+");

  /**
   * Resolves {@code KIND/NAME}, or a bare name: a stack, unless only an autoscaler has that name.
   */
  public static Target named(String argument, String namespace, KubernetesClient client) {
    int slash = argument.indexOf('/');
    Key key = new Key(namespace, argument.substring(slash + 1));
    if (!NAME.matcher(key.name()).matches()) {
      throw new BadInputException(quote(argument) + " is no object's name; " + SPELLING);
    }
    if (slash < 0) {
      Rest rest = new Rest(client);
      boolean autoscaler =
          rest.get(Kind.STACK, key).isEmpty() && rest.get(Kind.ZONE_AUTOSCALER, key).isPresent();
      return new Target(autoscaler ? Kind.ZONE_AUTOSCALER : Kind.STACK, key);
    }
    String kind = argument.substring(0, slash);
    return switch (kind.toLowerCase(Locale.ROOT).replaceFirst("\\.zonestack\\.io$", "")) {
      case "zonestack", "zonestacks", "zs", "stack" -> new Target(Kind.STACK, key);
      case "zoneautoscaler", "zoneautoscalers", "zas" -> new Target(Kind.ZONE_AUTOSCALER, key);
      default ->
          throw new BadInputException(
              quote(kind) + " is neither zonestack nor zoneautoscaler; a namespace goes after -n");
    };
  }

  /**
   * The objects of manifests, each once.
   *
   * @param namespace for those that name none
   * @param strict whether naming another is an error, as it is with kubectl's {@code -n}
   */
  public static List<Target> of(
      List<ObjectNode> manifests, String namespace, boolean strict, KubernetesClient client) {
    if (manifests.isEmpty()) {
      throw new BadInputException("-f: the input holds no object, so there is nothing to wait for");
    }
    var discovery = new ApiDiscovery(client);
    List<Target> targets = new ArrayList<>();
    for (ObjectNode manifest : manifests) {
      String where = "-f: object " + (targets.size() + 1) + ": ";
      String apiVersion = text(manifest.path("apiVersion"), where + "apiVersion");
      String kindName = text(manifest.path("kind"), where + "kind");
      String name = text(manifest.at("/metadata/name"), where + "metadata.name");
      if (!API_VERSION.matcher(apiVersion).matches()) {
        throw new BadInputException(
            where + "apiVersion: " + quote(apiVersion) + " is not like v1 or apps/v1");
      }
      var found = discovery.find(apiVersion, kindName);
      Kind kind = found.or(() -> defined(apiVersion, kindName, manifests)).orElse(null);
      if (kind == null) {
        throw new BadInputException(
            "%sthe cluster has no kind %s in %s; check the spelling, or install its CRD"
                .formatted(where, quote(kindName), apiVersion));
      }
      // Roles and some cluster-wide kinds take any name that is one segment of a path.
      boolean free = !kind.namespaced() || apiVersion.startsWith("rbac.authorization.k8s.io/");
      if (!(free ? SEGMENT : NAME).matcher(name).matches()) {
        throw new BadInputException(
            where + "metadata.name: no object can be named " + quote(name) + "; " + SPELLING);
      }
      String home = kind.namespaced() ? namespace(manifest, namespace, strict, where) : "";
      // Only autoscaling/v2 shows conditions, so read every HorizontalPodAutoscaler as that.
      boolean autoscaler =
          apiVersion.startsWith("autoscaling/") && kindName.equals(Kind.HPA.kind());
      targets.add(new Target(autoscaler ? Kind.HPA : kind, new Key(home, name)));
    }
    return targets.stream().distinct().toList();
  }

  public static boolean isNamespace(String name) {
    return NAMESPACE.matcher(name).matches();
  }

  private static String namespace(
      ObjectNode manifest, String fallback, boolean strict, String where) {
    JsonNode field = manifest.at("/metadata/namespace");
    if (field.isMissingNode() || field.isNull() || "".equals(field.textValue())) {
      return fallback;
    }
    String own = text(field, where + "metadata.namespace");
    if (!isNamespace(own)) {
      throw new BadInputException(
          where + "metadata.namespace: no namespace can be named " + quote(own) + "; " + SPELLING);
    }
    if (strict && !own.equals(fallback)) {
      throw new BadInputException(
          "%smetadata.namespace is %s, but -n says %s; drop one of them"
              .formatted(where, own, fallback));
    }
    return own;
  }

  /** A kind whose definition is among the manifests, and may not be served yet. */
  private static Optional<Kind> defined(String apiVersion, String kind, List<ObjectNode> all) {
    for (ObjectNode manifest : all) {
      JsonNode spec = manifest.path("spec");
      String plural = spec.at("/names/plural").asText();
      if (manifest.path("kind").asText().equals("CustomResourceDefinition")
          && apiVersion.startsWith(spec.path("group").asText() + "/")
          && kind.equals(spec.at("/names/kind").asText())
          && NAME.matcher(plural).matches()) {
        boolean namespaced = !spec.path("scope").asText().equals("Cluster");
        return Optional.of(new Kind(apiVersion, kind, plural, namespaced));
      }
    }
    return Optional.empty();
  }

  private static String text(JsonNode field, String path) {
    if (field.isTextual() && !field.asText().isEmpty()) {
      return field.asText();
    }
    boolean absent = field.isMissingNode() || field.isNull() || field.isTextual();
    String why =
        absent ? "is missing; every object needs one" : "must be a string; put it in quotes";
    throw new BadInputException(path + " " + why);
  }

  private static String quote(String text) {
    return TerminalText.line(
        "\"" + (text.length() > 80 ? text.substring(0, 80) + "..." : text) + "\"");
  }

  /** The error for a command that needs this object now. */
  BadInputException notFound() {
    return new BadInputException(
        "namespace %s has no %s %s; see `kubectl get %s -A`"
            .formatted(key.namespace(), kind.kind(), key.name(), kind.plural()));
  }

  @Override
  public String toString() {
    return kind.kind() + " " + key;
  }
}
