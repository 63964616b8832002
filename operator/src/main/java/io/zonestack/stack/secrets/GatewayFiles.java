package io.zonestack.stack.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.zonestack.kube.Kind;
import io.zonestack.pki.Pem;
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
      try {
        String text = new String(Base64.getDecoder().decode(base64), UTF_8);
        return switch (this) {
          case CLIENT_ID -> !text.isBlank();
          case CERTIFICATE -> hasCertificates(text);
          case PRIVATE_KEY -> text.contains("PRIVATE KEY-----") && !text.contains("ENCRYPTED");
        };
      } catch (IllegalArgumentException notBase64) {
        return false;
      }
    }
  }

  private GatewayFiles() {}

  /** The gateway reads only these blocks, where the JDK would take DER too. */
  private static boolean hasCertificates(String text) {
    return !Pem.certificates(Pem.blocks("CERTIFICATE", text.getBytes(UTF_8))).isEmpty();
  }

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
    return own == null || gateway.serviceCa()
        ? Stream.empty()
        : Stream.of(
                Map.entry(own.certificate(), Content.CERTIFICATE),
                Map.entry(own.privateKey(), Content.PRIVATE_KEY))
            .filter(part -> read(secrets, part.getKey(), part.getValue()).isEmpty())
            .map(part -> missing(part.getKey(), part.getValue()));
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
                                StackSecrets.base64(
                                    map.path("data").path(source.key()).asText(""))));
    return content.filter(wanted::isIn);
  }

  private static String missing(Source source, Content wanted) {
    return "%s: there is no %s %s with the key %s in this namespace that holds %s; create or mend it"
        .formatted(source.path(), source.kind(), source.name(), source.key(), wanted.description);
  }
}
