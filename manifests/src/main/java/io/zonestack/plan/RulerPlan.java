package io.zonestack.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.api.Ruler;
import io.zonestack.api.ZoneStackSpec;
import io.zonestack.validation.Binder;
import io.zonestack.validation.Field;
import io.zonestack.validation.RulerChecks;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A stack's ruler.
 *
 * @param settings {@code spec.ruler}, which has passed validation, with OpenShift's defaults
 * @param credentials what the ruler reads from its own Secret, by the name of its file
 * @param callsOpenShift whether the ruler shows its token to one of OpenShift's Alertmanagers
 * @deprecated This is an internal part of a {@link Plan}. Read the rendered objects instead.
 */
@Deprecated
public record RulerPlan(
    ObjectNode settings, Map<String, Credential> credentials, boolean callsOpenShift) {
  /** Where the pods find their token, and the CA of OpenShift's Services. */
  public static final String OPENSHIFT_DIR = "/etc/loki/openshift";

  public static final String USERNAME = "remote-write-username";
  public static final String PASSWORD = "remote-write-password";
  public static final String TOKEN = "remote-write-token";

  private static final String PLATFORM = srvUrl("openshift-monitoring");

  /** OpenShift's Alertmanagers, each with the name in its certificate. */
  private static final Map<String, String> OPENSHIFT =
      Map.of(
          PLATFORM,
          "alertmanager-main.openshift-monitoring.svc",
          srvUrl("openshift-user-workload-monitoring"),
          "alertmanager-user-workload.openshift-user-workload-monitoring.svc");

  /**
   * A password or a token in a Secret of the user's.
   *
   * @param basicUser if set, the ruler's Secret holds USER:PASSWORD in base64, as the header does.
   *     Loki can read an Alertmanager's header from a file, but not its password.
   */
  public record Credential(Source source, @Nullable String basicUser) {
    /**
     * Its key in the ruler's Secret. Another source gets another key, so that an edit never sends
     * one server's password to the other, not even while the rulers are being replaced.
     */
    public String key() {
      return Digests.of(source.name() + "/" + source.key() + "/" + basicUser).substring(0, 16);
    }
  }

  /** Returns a copy, so that no caller can add a setting that was not validated. */
  @Override
  public ObjectNode settings() {
    return settings.deepCopy();
  }

  /** The file with the credential for the Alertmanagers of a tenant, or with "" for all others. */
  public static String alertmanagerFile(String tenant) {
    // A tenant's id may have characters that suit no file's name.
    return "alertmanager" + (tenant.isEmpty() ? "" : "-" + Digests.of(tenant).substring(0, 16));
  }

  /** Returns null for a stack whose rules are not enabled. */
  static @Nullable RulerPlan of(
      String stack, ZoneStackSpec spec, Environment environment, Field specField) {
    Field field = specField.get("ruler");
    if (!spec.rulesEnabled()) {
      return null;
    }
    // The rules below relate fields to each other, so a malformed one would set off false alarms.
    if (!field.isSound()) {
      return new RulerPlan(Trees.object(), Map.of(), false);
    }
    ObjectNode settings = Trees.mapper().valueToTree(Binder.orEmpty(spec.ruler(), Ruler.class));
    boolean callsOpenShift = false;
    if (spec.tenants() != null
        && (spec.tenants().mode() == null || spec.tenants().mode().reviewsTokens())
        && Boolean.TRUE.equals(environment.openShift())) {
      callsOpenShift = addOpenShiftDefaults(settings);
    }
    field = field.holding(settings);
    RulerChecks.check(field);
    Map<String, Credential> credentials = credentials(field);
    String own = stack + "-" + Component.RULER.id();
    for (Credential each : credentials.values()) {
      if (each.source().name().equals(own)) {
        field
            .at(each.source().path())
            .refuse(own, "is the name of the ruler's own Secret; use another");
      }
    }
    return new RulerPlan(settings, credentials, callsOpenShift);
  }

  /** The token goes only to these two fixed hosts. Returns whether it goes to any. */
  private static boolean addOpenShiftDefaults(ObjectNode settings) {
    ObjectNode global = settings.withObjectProperty("alertmanager");
    if (global.path("endpoints").isEmpty()) {
      global.putArray("endpoints").add(PLATFORM);
    }
    boolean any = addOpenShiftClient(global);
    for (JsonNode tenant : settings.path("overrides")) {
      if (tenant.get("alertmanager") instanceof ObjectNode alertmanager) {
        any |= addOpenShiftClient(alertmanager);
      }
    }
    return any;
  }

  private static boolean addOpenShiftClient(ObjectNode alertmanager) {
    JsonNode endpoints = alertmanager.path("endpoints");
    String serverName = OPENSHIFT.get(endpoints.path(0).asText());
    if (serverName == null || endpoints.size() > 1) {
      return false;
    }
    Trees.at(alertmanager, "discovery").put("enableSRV", true);
    if (!alertmanager.path("client").isEmpty()) {
      return false;
    }
    Trees.at(alertmanager, "client.headerAuth").put("credentialsFile", OPENSHIFT_DIR + "/token");
    Trees.at(alertmanager, "client.tls")
        .put("caPath", OPENSHIFT_DIR + "/service-ca.crt")
        .put("serverName", serverName);
    return true;
  }

  private static String srvUrl(String namespace) {
    return "https://_web._tcp.alertmanager-operated." + namespace + ".svc";
  }

  private static Map<String, Credential> credentials(Field ruler) {
    Map<String, Credential> all = new TreeMap<>();
    addAlertmanager(all, "", ruler);
    Field overrides = ruler.get("overrides");
    overrides.keys().forEach(tenant -> addAlertmanager(all, tenant, overrides.get(tenant)));
    Field remote = ruler.get("remoteWrite");
    if (remote.get("enabled").value().asBoolean()) {
      Field secret = remote.get("client").get("authorizationSecretName");
      Map<String, String> keys =
          switch (remote.get("client").get("authorization").text()) {
            case "basic" -> Map.of(USERNAME, "username", PASSWORD, "password");
            case "bearer" -> Map.of(TOKEN, "bearer_token");
            default -> Map.of();
          };
      keys.forEach(
          (ours, theirs) ->
              all.put(ours, new Credential(Source.checked(true, secret, theirs, secret), null)));
    }
    return Collections.unmodifiableMap(all);
  }

  private static void addAlertmanager(Map<String, Credential> all, String tenant, Field section) {
    Field client = section.get("alertmanager").get("client");
    Field basic = client.get("basicAuth");
    for (Field secret :
        List.of(basic.get("passwordSecret"), client.get("headerAuth").get("credentialsSecret"))) {
      if (secret.isSet()) {
        Field key = secret.get("key");
        all.put(
            alertmanagerFile(tenant),
            new Credential(
                Source.checked(true, secret.get("secretName"), key.text(), key),
                basic.isSet() ? basic.get("username").text() : null));
      }
    }
  }
}
