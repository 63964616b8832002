package io.zonestack.component;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.zonestack.api.Keys;
import io.zonestack.api.Storage;
import io.zonestack.plan.Component;
import io.zonestack.plan.Plan;
import io.zonestack.plan.TemplateRevision;
import io.zonestack.plan.Trees;
import io.zonestack.render.Output;
import io.zonestack.storage.ObjectStore;
import io.zonestack.validation.ConfigRules;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Writes Loki's main configuration. All core components mount this file, so any change to it
 * restarts them all: the settings of an optional component belong in its definition.
 *
 * <p>Loki expands variables in the file's text before it parses it, and then reads $$ as $ and two
 * backslashes as one. So a user's dollar signs are doubled in the tree, and all backslashes in the
 * text.
 */
final class LokiConfig {
  private static final int GRPC_MESSAGE_BYTES = 100 << 20;

  /** A reference to a variable, or any other dollar sign. */
  private static final Pattern DOLLAR = Pattern.compile(ConfigRules.VARIABLE.pattern() + "|\\$");

  private LokiConfig() {}

  /** The generated settings, then a component's own over them, then {@code spec.config}. */
  static String of(Plan plan, ObjectNode ownSettings) {
    ObjectNode config = Trees.object().put("auth_enabled", true);
    config.putObject("analytics").put("reporting_enabled", false);
    server(config, plan);
    rings(config, plan);
    readPath(config, plan);
    storage(config, plan);
    ObjectNode limits = LokiLimits.global(plan);
    // Retention is always on, so that a tenant's first retention rule restarts nothing. It would
    // also open the API that deletes lines, which nothing here protects, so that API is disabled.
    limits
        .put("deletion_mode", "disabled")
        .put("allow_structured_metadata", plan.storage().onlyV13());
    config.set("limits_config", escaped(limits, Set.of()));
    config
        .putObject("compactor")
        .put("retention_enabled", true)
        .put("delete_request_store", plan.storage().type().id());
    config
        .putObject("runtime_config")
        .put("file", LokiPod.RUNTIME_DIR + "/" + StackObjects.RUNTIME_FILE);
    if (plan.templateRevision().atLeast(TemplateRevision.V2)) {
      LokiTuning.addTo(config);
    }
    if (plan.internalTls()) {
      merge(config, InternalTls.settings(plan));
    }
    merge(config, ownSettings);
    merge(config, escaped(plan.config(), plan.variables()));
    return Output.yaml(config).replace("\\", "\\\\");
  }

  /** Escapes text so that Loki's expansion of variables leaves it as it is. */
  private static String literal(String text) {
    return text.replace("$", "$$");
  }

  /** The namespace, or a variable for it if the stack's file leaves it to kubectl. */
  static String namespace(Plan plan) {
    return requireNonNullElse(plan.namespace(), "${POD_NAMESPACE}");
  }

  /** The kind of index that a schema has, which starts the name of its shipper's settings. */
  static String indexOf(Storage.Schema schema) {
    return schema.version() == Storage.SchemaVersion.V13 ? "tsdb" : "boltdb";
  }

  private static void server(ObjectNode config, Plan plan) {
    config
        .putObject("server")
        .put("http_listen_port", Port.HTTP.number)
        .put("grpc_listen_port", Port.GRPC.number)
        .put(
            "http_server_write_timeout",
            plan.limits().longestQuery().plusMinutes(1).toSeconds() + "s")
        .put("grpc_server_max_recv_msg_size", GRPC_MESSAGE_BYTES)
        .put("grpc_server_max_send_msg_size", GRPC_MESSAGE_BYTES);
  }

  private static void rings(ObjectNode config, Plan plan) {
    ObjectNode common =
        config
            .putObject("common")
            .put("path_prefix", LokiPod.DATA_DIR)
            .put("replication_factor", plan.factor());
    if (plan.network().advertisesPodIp()) {
      common.put("instance_addr", "${POD_IP}");
    }
    ObjectNode ring = common.putObject("ring");
    ring.putObject("kvstore").put("store", "memberlist");
    if (!plan.topologyKeys().isEmpty()) {
      ring.put("zone_awareness_enabled", true)
          .put("instance_availability_zone", "${" + Keys.ZONE_ENV + "}");
    }
    if (plan.network().ipv6()) {
      ring.put("instance_enable_ipv6", true);
      Trees.at(config, "frontend").put("instance_enable_ipv6", true);
    }
    // The cluster label keeps two stacks' rings from merging when a pod of one stack gets an IP
    // address that the other still gossips with.
    config
        .putObject("memberlist")
        .put("cluster_label", namespace(plan) + "/" + plan.name())
        .put("rejoin_interval", "30s")
        .putArray("join_members")
        .add(Services.gossipAddress(plan));
    ObjectNode ingester =
        config.putObject("ingester").put("shutdown_marker_path", LokiPod.DATA_DIR);
    ingester.putObject("wal").put("dir", LokiPod.DATA_DIR + "/wal");
    // An ingester keeps its place in the ring over a restart, and is ready without waiting for the
    // rest of its zone, which restarts with it.
    ingester
        .putObject("lifecycler")
        .put("readiness_check_ring_health", false)
        .put("unregister_on_shutdown", false)
        .put("tokens_file_path", LokiPod.DATA_DIR + "/tokens");
    // A failed health check closes the connection under the pushes that use it, which fails them
    // while another zone is down. So the check gets as long as a push has, not Loki's one second.
    if (plan.templateRevision().atLeast(TemplateRevision.V2)) {
      Trees.at(config, "ingester_client.pool_config").put("remote_timeout", "5s");
    }
  }

  private static void readPath(ObjectNode config, Plan plan) {
    Trees.at(config, "common")
        .put("compactor_grpc_address", Services.address(plan, Component.COMPACTOR, Port.GRPC));
    String scheme = plan.internalTls() ? "https://" : "http://";
    Trees.at(config, "frontend")
        .put("tail_proxy_url", scheme + Services.address(plan, Component.QUERIER, Port.HTTP));
    config
        .putObject("frontend_worker")
        .put("frontend_address", Services.address(plan, Component.QUERY_FRONTEND, Port.GRPC));
  }

  private static void storage(ObjectNode config, Plan plan) {
    String store = plan.storage().type().id();
    Trees.at(config, "common.storage.object_store")
        .set(store, ObjectStore.of(plan.storage().type()).settings(plan));
    ObjectNode storage = config.putObject("storage_config").put("use_thanos_objstore", true);
    // With "dns+", Loki polls DNS and tries another gateway when one fails. With "dns:///", gRPC
    // stays on one gateway, and looks for others only after it fails, at most every 30 s.
    String lookup = plan.templateRevision().atLeast(TemplateRevision.V2) ? "dns+" : "dns:///";
    ArrayNode periods = config.putObject("schema_config").putArray("configs");
    for (Storage.Schema schema : plan.storage().schemas()) {
      boolean tsdb = schema.version() == Storage.SchemaVersion.V13;
      periods
          .addObject()
          .put("from", schema.effectiveDate())
          .put("schema", requireNonNull(schema.version()).id())
          .put("store", tsdb ? "tsdb" : "boltdb-shipper")
          .put("object_store", store)
          .putObject("index")
          .put("prefix", "index_")
          .put("period", "24h");
      String index = indexOf(schema);
      ObjectNode gateways =
          storage
              .putObject(index + "_shipper")
              .put("active_index_directory", LokiPod.DATA_DIR + "/" + index + "-index")
              .put("cache_location", LokiPod.DATA_DIR + "/" + index + "-cache")
              .putObject("index_gateway_client")
              .put(
                  "server_address",
                  lookup + Services.address(plan, Component.INDEX_GATEWAY, Port.GRPC));
      if (plan.templateRevision().atLeast(TemplateRevision.V2)) {
        // Each lookup that picks a gateway in a lost zone waits this long before it tries another.
        gateways.putObject("grpc_client_config").put("connect_timeout", "1s");
        Trees.at(storage, index + "_shipper")
            .set("query_ready_num_days", Output.unquoted("${" + IndexGateway.READY_DAYS + ":-0}"));
      }
    }
  }

  /** Merges the overlay into the base: mappings are merged, and other values replace. */
  static void merge(ObjectNode base, JsonNode overlay) {
    for (Map.Entry<String, JsonNode> field : overlay.properties()) {
      if (base.get(field.getKey()) instanceof ObjectNode child && field.getValue().isObject()) {
        merge(child, field.getValue());
      } else {
        base.set(field.getKey(), field.getValue());
      }
    }
  }

  /** Returns a copy with sorted keys and no nulls, in which Loki expands only these variables. */
  static JsonNode escaped(JsonNode node, Set<String> variables) {
    if (node.isArray()) {
      ArrayNode array = Trees.array();
      node.forEach(item -> array.add(escaped(item, variables)));
      return array;
    }
    if (node.isObject()) {
      Map<String, JsonNode> fields = new TreeMap<>();
      node.forEachEntry((key, value) -> fields.put(literal(key), escaped(value, variables)));
      fields.values().removeIf(JsonNode::isNull);
      return Trees.object().setAll(fields);
    }
    if (!node.isTextual()) {
      return node;
    }
    String text =
        DOLLAR
            .matcher(node.textValue())
            .replaceAll(
                found ->
                    Matcher.quoteReplacement(
                        found.group(1) != null && variables.contains(found.group(1))
                            ? found.group()
                            : literal(found.group())));
    return TextNode.valueOf(text);
  }
}
