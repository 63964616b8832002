package io.zonestack.stack.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.zonestack.kube.Kind;
import io.zonestack.kube.SecretData;
import io.zonestack.pki.Pem;
import io.zonestack.pki.ServingCertificate;
import io.zonestack.plan.Component;
import io.zonestack.plan.GatewayPlan;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Source;
import io.zonestack.stack.model.ConditionDetail;
import io.zonestack.stack.model.ResourceRef;
import io.zonestack.stack.model.StackRefusedException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Copies the tenants' client IDs and CAs into the one Secret that the gateway mounts, so that a new
 * tenant changes no pod template.
 */
@SuppressWarnings(
    "deprecation") // GatewayPlan is internal to zonestack, and the operator is part of that.
public final class GatewayFiles {
  /** The reason of a condition that names a missing or unusable source. */
  public static final String MISSING = "GatewaySourceMissing";

  /** What a source must hold for a gateway to start with it. */
  private enum Content {
    CLIENT_ID("a client ID"),
    CERTIFICATE("a PEM certificate"),
    PRIVATE_KEY("an unencrypted PEM private key");

    final String description;

    Content(String description) {
      this.description = description;
    }

    static Content of(String file) {
      return file.endsWith(GatewayPlan.CLIENT_ID) ? CLIENT_ID : CERTIFICATE;
    }

    boolean isIn(String base64) {
      return switch (this) {
        case CLIENT_ID -> !SecretData.decode(base64).orElse("").isBlank();
        case CERTIFICATE -> !Pem.decodeCertificates(blocks("CERTIFICATE", base64)).isEmpty();
        case PRIVATE_KEY -> !blocks(Pem.PLAIN_KEY, base64).isEmpty();
      };
    }
  }

  private GatewayFiles() {}

  /**
   * Plans the write. A file whose source is gone or unusable keeps its last content. One that never
   * had any refuses the spec, since a gateway that restarts could not read its configuration.
   */
  public static void fill(StackSecrets secrets, Plan plan) throws StackRefusedException {
    GatewayPlan gateway = plan.gateway();
    if (gateway == null) {
      return;
    }
    Map<String, String> last = secrets.data(gateway.name());
    Map<String, String> files = new TreeMap<>();
    List<String> neverRead = new ArrayList<>();
    gateway
        .files()
        .forEach(
            (key, source) -> {
              Optional<String> content = read(secrets, source, Content.of(key));
              if (content.isPresent()) {
                files.put(key, content.get());
              } else if (last.containsKey(key)) {
                files.put(key, last.get(key));
                secrets
                    .problems()
                    .add(
                        new ConditionDetail(
                            MISSING,
                            missing(source, Content.of(key))
                                + ", as the gateway keeps its last value until then"));
              } else {
                neverRead.add(missing(source, Content.of(key)));
              }
            });
    unusableKeyPair(secrets, gateway)
        .forEach(problem -> secrets.problems().add(new ConditionDetail(MISSING, problem)));
    if (!neverRead.isEmpty()) {
      throw new StackRefusedException(ConditionDetail.listing(MISSING, neverRead));
    }
    secrets.put(gateway.name(), "Opaque", plan.labels(Component.GATEWAY), files);
  }

  /** Takes back what {@link #fill} would drop, for a gateway that keeps its old configuration. */
  public static void keepOldFiles(StackSecrets secrets, Plan plan) throws StackRefusedException {
    secrets.keepKeys(plan.nameOf(Component.GATEWAY));
  }

  /** Whether every Secret and ConfigMap that the gateway needs is there. */
  public static boolean hasAllSources(StackSecrets secrets, Plan plan) {
    GatewayPlan gateway = plan.gateway();
    return gateway == null
        || (unusableKeyPair(secrets, gateway).findAny().isEmpty()
            && gateway.files().entrySet().stream()
                .allMatch(
                    file -> read(secrets, file.getValue(), Content.of(file.getKey())).isPresent()));
  }

  /** What is wrong with the user's own serving certificate and its key, which are not copied. */
  private static Stream<String> unusableKeyPair(StackSecrets secrets, GatewayPlan gateway) {
    GatewayPlan.KeyPair own = gateway.certificate();
    if (own == null || gateway.serviceCa()) {
      return Stream.empty();
    }
    Optional<String> chain = read(secrets, own.certificate(), Content.CERTIFICATE);
    Optional<String> key = read(secrets, own.privateKey(), Content.PRIVATE_KEY);
    Stream.Builder<String> problems = Stream.builder();
    if (chain.isEmpty()) {
      problems.add(missing(own.certificate(), Content.CERTIFICATE));
    }
    if (key.isEmpty()) {
      problems.add(missing(own.privateKey(), Content.PRIVATE_KEY));
    }
    if (chain.isPresent() && key.isPresent()) {
      mismatch(own, chain.get(), key.get()).ifPresent(problems::add);
    }
    return problems.build();
  }

  private static Optional<String> mismatch(GatewayPlan.KeyPair own, String chain, String key) {
    Optional<ServingCertificate> pair =
        ServingCertificate.fromSecretData(
            Map.of("tls.crt", blocks("CERTIFICATE", chain), "tls.key", blocks(Pem.PLAIN_KEY, key)));
    if (pair.isEmpty()) {
      Source source = own.privateKey();
      return Optional.of(
          "%s: the key %s of Secret %s is not the RSA or EC key of the first certificate in %s; store the two that belong together"
              .formatted(source.path(), source.key(), source.name(), own.certificate().path()));
    }
    try {
      // The gateway puts the whole chain into a key store too.
      pair.get().keyManagers();
      return Optional.empty();
    } catch (IllegalStateException refused) {
      return Optional.of(
          own.certificate().path()
              + ": is no chain; follow each certificate with its issuer's, and repeat none");
    }
  }

  /** The gateway reads only PEM blocks, where the JDK would take DER too. */
  private static String blocks(String label, String base64) {
    byte[] file = SecretData.decode(base64).orElse("").getBytes(UTF_8);
    return Base64.getEncoder().encodeToString(Pem.blocks(label, file));
  }

  /** The content in base64, unless it is missing or unusable. */
  private static Optional<String> read(StackSecrets secrets, Source source, Content wanted) {
    Optional<String> content =
        source.secret()
            ? Optional.ofNullable(secrets.data(source.name()).get(source.key()))
            : secrets
                .get(new ResourceRef(Kind.CONFIG_MAP, source.name()))
                .map(
                    map ->
                        map.path("binaryData")
                            .path(source.key())
                            .asText(
                                SecretData.encode(map.path("data").path(source.key()).asText(""))));
    return content.filter(wanted::isIn);
  }

  private static String missing(Source source, Content wanted) {
    return "%s: there is no %s %s with the key %s in this namespace that holds %s; create or mend it"
        .formatted(source.path(), source.kind(), source.name(), source.key(), wanted.description);
  }
}
