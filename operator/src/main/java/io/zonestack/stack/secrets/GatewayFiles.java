package io.zonestack.stack.secrets;

import io.zonestack.kube.Kind;
import io.zonestack.plan.Component;
import io.zonestack.plan.GatewayPlan;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Source;
import io.zonestack.stack.model.ConditionDetail;
import io.zonestack.stack.model.ResourceRef;
import io.zonestack.stack.model.StackRefusedException;
import java.util.ArrayList;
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
  /** The reason of a condition that names a missing source. */
  public static final String MISSING = "GatewaySourceMissing";

  private GatewayFiles() {}

  /**
   * Plans the write. A file whose source has gone keeps its last content. One that never had any
   * refuses the spec, since a gateway that restarts could not read its configuration.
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
              Optional<String> content = read(secrets, source);
              if (content.isPresent()) {
                files.put(key, content.get());
              } else if (last.containsKey(key)) {
                files.put(key, last.get(key));
                secrets
                    .problems()
                    .add(
                        new ConditionDetail(
                            MISSING,
                            missing(source) + ", as the gateway keeps its last value until then"));
              } else {
                neverRead.add(missing(source));
              }
            });
    mountedDirectly(gateway)
        .filter(source -> read(secrets, source).isEmpty())
        .forEach(source -> secrets.problems().add(new ConditionDetail(MISSING, missing(source))));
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
        || Stream.concat(gateway.files().values().stream(), mountedDirectly(gateway))
            .allMatch(source -> read(secrets, source).isPresent());
  }

  /** The user's own serving certificate and its key, which are not copied. */
  private static Stream<Source> mountedDirectly(GatewayPlan gateway) {
    GatewayPlan.KeyPair own = gateway.certificate();
    return own == null || gateway.serviceCa()
        ? Stream.empty()
        : Stream.of(own.certificate(), own.privateKey());
  }

  /** The content in base64, unless it is missing or empty. */
  private static Optional<String> read(StackSecrets secrets, Source source) {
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
    return content.filter(found -> !found.isEmpty());
  }

  private static String missing(Source source) {
    return "%s: there is no %s %s with the key %s in this namespace; create it"
        .formatted(source.path(), source.kind(), source.name(), source.key());
  }
}
