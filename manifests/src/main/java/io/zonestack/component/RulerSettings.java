package io.zonestack.component;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.plan.RulerPlan;
import io.zonestack.plan.Trees;
import io.zonestack.validation.Durations;

/** Writes {@code spec.ruler} under Loki's keys. It names the files that hold secrets. */
final class RulerSettings {
  static final String CREDENTIALS_DIR = "/etc/loki/credentials";

  private RulerSettings() {}

  /** The part of Loki's section {@code ruler} that the spec chooses. */
  static ObjectNode global(JsonNode spec) {
    JsonNode given = spec.path("alertmanager");
    ObjectNode ruler = alertmanager(given, "");
    duration(spec, "evaluationInterval", ruler, "evaluation_interval");
    duration(spec, "pollInterval", ruler, "poll_interval");
    copy(given, "externalUrl", ruler, "external_url");
    copy(given, "externalLabels", ruler, "external_labels");
    JsonNode queue = given.path("notificationQueue");
    copy(queue, "capacity", ruler, "notification_queue_capacity");
    duration(queue, "forOutageTolerance", ruler, "for_outage_tolerance");
    duration(queue, "forGracePeriod", ruler, "for_grace_period");
    duration(queue, "resendDelay", ruler, "resend_delay");
    JsonNode remote = spec.path("remoteWrite");
    if (remote.path("enabled").asBoolean()) {
      ObjectNode section = ruler.putObject("remote_write").put("enabled", true);
      duration(remote, "refreshPeriod", section, "config_refresh_period");
      section.putObject("clients").set("default", remoteWrite(remote));
    }
    return ruler;
  }

  /** The tenants' own Alertmanagers, as the section {@code overrides} of a runtime file. */
  static ObjectNode overrides(JsonNode spec) {
    ObjectNode overrides = Trees.object();
    spec.path("overrides")
        .forEachEntry(
            (tenant, settings) -> {
              if (settings.has("alertmanager")) {
                overrides
                    .putObject(tenant)
                    .set(
                        "ruler_alertmanager_config",
                        alertmanager(settings.get("alertmanager"), tenant));
              }
            });
    return overrides;
  }

  /** For a tenant, Loki's default is version 1 of the API, with which it sends nothing. */
  private static ObjectNode alertmanager(JsonNode given, String tenant) {
    ObjectNode section = Trees.object().put("enable_alertmanager_v2", true);
    section.put(
        "alertmanager_url",
        given.path("endpoints").valueStream().map(JsonNode::asText).collect(joining(",")));
    copy(given.path("discovery"), "enableSRV", section, "enable_alertmanager_discovery");
    duration(given.path("discovery"), "refreshInterval", section, "alertmanager_refresh_interval");
    duration(given.path("notificationQueue"), "timeout", section, "notification_timeout");
    relabel(given, section, "alert_relabel_configs");
    ObjectNode client = Trees.object();
    JsonNode tls = given.at("/client/tls");
    copy(tls, "caPath", client, "tls_ca_path");
    copy(tls, "certPath", client, "tls_cert_path");
    copy(tls, "keyPath", client, "tls_key_path");
    copy(tls, "serverName", client, "tls_server_name");
    copy(tls, "insecureSkipVerify", client, "tls_insecure_skip_verify");
    JsonNode header = given.at("/client/headerAuth");
    if (header.isObject() || given.at("/client/basicAuth").isObject()) {
      client
          .put("type", header.isObject() ? "Bearer" : "Basic")
          .put("credentials_file", file(RulerPlan.alertmanagerFile(tenant)));
      copy(header, "type", client, "type");
      copy(header, "credentialsFile", client, "credentials_file");
    }
    return client.isEmpty() ? section : section.set("alertmanager_client", client);
  }

  private static ObjectNode remoteWrite(JsonNode remote) {
    JsonNode given = remote.path("client");
    ObjectNode client = Trees.object();
    copy(given, "url", client, "url");
    duration(given, "timeout", client, "remote_timeout");
    copy(given, "additionalHeaders", client, "headers");
    copy(given, "proxyUrl", client, "proxy_url");
    copy(given, "followRedirects", client, "follow_redirects");
    relabel(given, client, "write_relabel_configs");
    switch (given.path("authorization").asText()) {
      case "basic" ->
          client
              .putObject("basic_auth")
              .put("username_file", file(RulerPlan.USERNAME))
              .put("password_file", file(RulerPlan.PASSWORD));
      case "bearer" ->
          client.putObject("authorization").put("credentials_file", file(RulerPlan.TOKEN));
      default -> {}
    }
    JsonNode queue = remote.path("queue");
    ObjectNode section = client.putObject("queue_config");
    copy(queue, "capacity", section, "capacity");
    copy(queue, "maxShards", section, "max_shards");
    copy(queue, "minShards", section, "min_shards");
    copy(queue, "maxSamplesPerSend", section, "max_samples_per_send");
    duration(queue, "batchSendDeadline", section, "batch_send_deadline");
    duration(queue, "minBackOffPeriod", section, "min_backoff");
    duration(queue, "maxBackOffPeriod", section, "max_backoff");
    return client;
  }

  /** Loki refuses labelkeep and labeldrop with the fields that they do not read. */
  private static void relabel(JsonNode given, ObjectNode section, String key) {
    for (JsonNode step : given.path("relabelConfigs")) {
      ObjectNode out = section.withArrayProperty(key).addObject();
      copy(step, "action", out, "action");
      copy(step, "regex", out, "regex");
      if (!step.path("action").asText().matches("labelkeep|labeldrop")) {
        copy(step, "sourceLabels", out, "source_labels");
        copy(step, "separator", out, "separator");
        copy(step, "targetLabel", out, "target_label");
        copy(step, "modulus", out, "modulus");
        // An empty replacement removes the label, so it is not the same as none.
        if (step.has("replacement")) {
          out.set("replacement", step.get("replacement"));
        }
      }
    }
  }

  private static String file(String key) {
    return CREDENTIALS_DIR + "/" + key;
  }

  /** As in a RulerConfig, zero and empty values mean the default. */
  private static void copy(JsonNode from, String field, ObjectNode to, String key) {
    JsonNode value = from.path(field);
    boolean unset =
        value.isValueNode()
            ? value.asText().isEmpty() || (value.isNumber() && value.asInt() == 0)
            : value.isEmpty();
    if (!unset) {
      to.set(key, value);
    }
  }

  /** Some of Loki's durations cannot count days, and all take seconds and milliseconds. */
  private static void duration(JsonNode from, String field, ObjectNode to, String key) {
    Durations.parseWithDays(from.path(field).asText())
        .ifPresent(
            time ->
                to.put(
                    key,
                    time.toMillisPart() == 0 ? time.toSeconds() + "s" : time.toMillis() + "ms"));
  }
}
