package io.zonestack.admission;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.Keys;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.ListSelector;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.kube.watch.Cache;
import io.zonestack.kube.watch.Trim;
import io.zonestack.kube.watch.Watches;
import io.zonestack.pki.Pem;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** A cache of the operator's mutating and validating webhook configurations. */
final class WebhookConfigurations {
  static final Kind MUTATING = kind("Mutating");
  static final Kind VALIDATING = kind("Validating");
  static final List<Kind> KINDS = List.of(MUTATING, VALIDATING);
  static final Key KEY = new Key("", Keys.MANAGER);

  /** The annotation that names the namespace of the install that wrote a configuration. */
  static final String INSTALL_NAMESPACE = "zonestack.io/install-namespace";

  private final Cache<ObjectNode> mutating;
  private final Cache<ObjectNode> validating;

  WebhookConfigurations(Watches watches) {
    mutating = watches.open(ListSelector.of(MUTATING).named(KEY.name()), Trim::metadata);
    validating = watches.open(ListSelector.of(VALIDATING).named(KEY.name()), Trim::metadata);
  }

  private static Kind kind(String prefix) {
    String kind = prefix + "WebhookConfiguration";
    return new Kind(
        "admissionregistration.k8s.io/v1", kind, kind.toLowerCase(Locale.ROOT) + "s", false);
  }

  /** Returns the namespace of the install that wrote a configuration, or "" if it names none. */
  static String installNamespace(JsonNode configuration) {
    return configuration.at("/metadata/annotations").path(INSTALL_NAMESPACE).asText("");
  }

  static List<String> ownerUids(JsonNode configuration) {
    return configuration.at("/metadata/ownerReferences").findValuesAsText("uid");
  }

  /** Our webhooks in a configuration. Someone may have added one of their own. */
  static Stream<JsonNode> ours(JsonNode configuration) {
    return configuration
        .path("webhooks")
        .valueStream()
        .filter(webhook -> webhook.path("name").asText().endsWith(".zonestack.io"));
  }

  static Optional<JsonNode> entry(JsonNode configuration, String name) {
    return ours(configuration)
        .filter(webhook -> webhook.path("name").asText().equals(name))
        .findFirst();
  }

  /** Throws if another install wrote this configuration, unless its namespace has been deleted. */
  static void refuseOtherInstall(OperatorContext context, JsonNode configuration) {
    String writer = installNamespace(configuration);
    if (!writer.isEmpty()
        && !writer.equals(context.scope().home())
        && context.rest().get(Kind.NAMESPACE, new Key("", writer)).isPresent()) {
      throw new SecondInstallException(writer);
    }
  }

  List<Cache<?>> caches() {
    return List.of(mutating, validating);
  }

  Optional<ObjectNode> get(Kind kind) {
    return (kind.equals(MUTATING) ? mutating : validating).get(KEY);
  }

  void onChange(Runnable listener) {
    mutating.onChange((key, before, after) -> listener.run());
    validating.onChange((key, before, after) -> listener.run());
  }

  Optional<Registered> webhook(String name) {
    return existing().flatMap(found -> Registered.in(found, name).stream()).findFirst();
  }

  /** Returns whether both configurations exist, and each of our webhooks trusts this. */
  boolean trusts(X509Certificate certificate) {
    return existing().count() == 2 && bundles().allMatch(bundle -> bundle.contains(certificate));
  }

  List<X509Certificate> trusted() {
    return bundles().flatMap(List::stream).toList();
  }

  private Stream<ObjectNode> existing() {
    return KINDS.stream().flatMap(kind -> get(kind).stream());
  }

  private Stream<List<X509Certificate>> bundles() {
    return existing()
        .flatMap(WebhookConfigurations::ours)
        .map(webhook -> webhook.at("/clientConfig/caBundle").asText(""))
        .distinct()
        .map(Pem::decodeCertificates);
  }
}
