package io.zonestack.component;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.plan.Trees;

/**
 * The settings in which template revision 2 follows the Loki operator rather than Loki's defaults.
 * None of them depends on the spec, so no edit of replicas or resources changes the shared file.
 */
final class LokiTuning {
  private LokiTuning() {}

  static void addTo(ObjectNode config) {
    // Without this, Loki refuses a line that is an hour older than the newest of its stream.
    Trees.at(config, "limits_config.shard_streams").put("time_sharding_enabled", true);
    Trees.at(config, "ingester").put("chunk_encoding", "snappy").put("chunk_target_size", 2 << 20);
    // A ring entry is unhealthy after a minute, which is now twelve lost heartbeats and not four.
    Trees.at(config, "common.ring").put("heartbeat_period", "5s");
    Trees.at(config, "server").put("grpc_server_max_concurrent_streams", 1000);

    // A cached result can serve a later query only if both have their samples at the same times.
    Trees.at(config, "query_range").put("cache_results", true).put("align_queries_with_step", true);
    Trees.at(config, "limits_config").put("split_queries_by_interval", "30m");
    Trees.at(config, "frontend")
        .put("compress_responses", true)
        .put("max_outstanding_per_tenant", 4096)
        .put("log_queries_longer_than", "5s");
  }
}
