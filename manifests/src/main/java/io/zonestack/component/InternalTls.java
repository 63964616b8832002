package io.zonestack.component;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Volume;
import io.zonestack.api.Storage;
import io.zonestack.plan.Certificate;
import io.zonestack.plan.Component;
import io.zonestack.plan.Plan;
import io.zonestack.plan.Trees;
import io.zonestack.validation.Field;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Mutual TLS between a stack's components. Each pod mounts its own certificate at the same path, so
 * that all of Loki's components still share one configuration. Gossip stays plain, because Loki's
 * gossip listener checks no client certificate.
 */
public final class InternalTls {
  static final String DIR = "/etc/loki/tls";
  static final String CERTIFICATE = DIR + "/tls.crt";
  static final String KEY = DIR + "/tls.key";
  static final String CA = DIR + "/ca.crt";

  private static final String UNDOES =
      "would undo internal TLS or its probes; remove it, or set spec.internalTLS.enabled: false";

  /** Settings that stand beside ours, and would replace a certificate or skip a check. */
  private static final Set<String> OVERRIDES =
      Set.of("cert", "key", "client_ca", "tls_insecure_skip_verify");

  private InternalTls() {}

  /** Refuses a {@code spec.config} that would undo TLS, and names the Secrets that nobody makes. */
  public static void check(Plan plan, Field spec) {
    if (!plan.internalTls()) {
      return;
    }
    Field config = spec.get("config").holding(plan.config());
    refuseOverrides(settings(plan), config);
    if (plan.runs(Component.RULER)) {
      refuseOverrides(rulerSettings(plan), config);
    }
    Field tail = config.get("frontend").get("tail_proxy_url");
    if (tail.isSet() && !tail.text().startsWith("https://")) {
      tail.problem("must start with https:// while internal TLS is on");
    }
    Field probes = config.get("internal_server");
    probes.keys().forEach(key -> probes.get(key).problem(UNDOES));
    for (String client : List.of("query_frontend_grpc_client", "query_scheduler_grpc_client")) {
      Field other = config.get("frontend_worker").get(client);
      if (other.isSet()) {
        other.problem(
            "cannot be set with internal TLS; move its settings to frontend_worker.grpc_client_config");
      }
    }
    if (!plan.environment().operatorWritesSecrets()) {
      spec.get("internalTLS")
          .warning(
              "needs these Secrets, each with tls.crt, tls.key and ca.crt from one CA, for client"
                  + " use, and for server use under the DNS names given: "
                  + plan.certificates().stream()
                      .map(certificate -> describe(plan, certificate))
                      .collect(Collectors.joining(", ")));
    }
  }

  static Volume volume(Plan plan, Component component) {
    return ComponentPod.secretVolume(
        "internal-tls", Certificate.secretName(plan.name(), component.id()));
  }

  /** Loki's settings for its servers and for each of its clients. */
  static ObjectNode settings(Plan plan) {
    ObjectNode config = Trees.object();
    for (String server : List.of("server.http_tls_config", "server.grpc_tls_config")) {
      Trees.at(config, server)
          .put("cert_file", CERTIFICATE)
          .put("key_file", KEY)
          .put("client_auth_type", "RequireAndVerifyClientCert")
          .put("client_ca_file", CA);
    }
    // The kubelet has no client certificate, so it probes a second server, which has no logs.
    config
        .putObject("internal_server")
        .put("enable", true)
        .put("http_listen_address", "")
        .put("http_listen_port", Port.PROBES.number);
    grpcClient(config, "ingester_client.grpc_client_config", plan, Component.INGESTER);
    grpcClient(config, "frontend_worker.grpc_client_config", plan, Component.QUERY_FRONTEND);
    grpcClient(config, "compactor_grpc_client", plan, Component.COMPACTOR);
    for (Storage.Schema schema : plan.storage().schemas()) {
      String shipper = "storage_config." + LokiConfig.indexOf(schema) + "_shipper";
      grpcClient(
          config,
          shipper + ".index_gateway_client.grpc_client_config",
          plan,
          Component.INDEX_GATEWAY);
    }

    client(Trees.at(config, "frontend.tail_tls_config"), plan, Component.QUERIER);
    return config;
  }

  /** Rulers ask each other for the state of their rules. Only they get this setting. */
  static ObjectNode rulerSettings(Plan plan) {
    ObjectNode config = Trees.object();
    grpcClient(config, "ruler.ruler_client", plan, Component.RULER);
    return config;
  }

  private static void grpcClient(ObjectNode config, String path, Plan plan, Component server) {
    client(Trees.at(config, path).put("tls_enabled", true), plan, server);
  }

  private static void client(ObjectNode settings, Plan plan, Component server) {
    settings
        .put("tls_cert_path", CERTIFICATE)
        .put("tls_key_path", KEY)
        .put("tls_ca_path", CA)
        .put("tls_server_name", plan.serverName(server));
  }

  private static void refuseOverrides(ObjectNode ours, Field given) {
    if (given.isSet() && !given.value().isObject()) {
      given.problem("must be a mapping");
    }
    for (String key : given.keys()) {
      Field setting = given.get(key);
      if (ours.get(key) instanceof ObjectNode section) {
        refuseOverrides(section, setting);
      } else if (setting.isSet() && (ours.has(key) || OVERRIDES.contains(key))) {
        setting.problem(UNDOES);
      }
    }
  }

  /** The operator verifies a name with the namespace, which a plan may leave to kubectl. */
  private static String describe(Plan plan, Certificate certificate) {
    if (!certificate.serves()) {
      return certificate.secretName();
    }
    String names = String.join(" ", certificate.dnsNames());
    String more = plan.namespace() == null ? " " + names + ".NAMESPACE.svc" : "";
    return certificate.secretName() + " (" + names + more + ")";
  }
}
