package io.zonestack.loki;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.zonestack.kube.Json;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Loki's {@code /ring} page. Each ingester's entry is named after its pod. */
public record Ring(@Nullable List<@Nullable Shard> shards) {
  /** One ingester's entry. */
  public record Shard(@Nullable String id, @Nullable String state) {}

  static Ring parse(byte[] json) throws IOException {
    Ring ring;
    try {
      ring = Json.MAPPER.readValue(json, Ring.class);
    } catch (JsonProcessingException e) {
      ring = null;
    }
    if (ring == null || ring.shards() == null) {
      throw new IOException("/ring did not answer with a JSON list of shards");
    }
    return ring;
  }

  /**
   * The ingesters that are in the ring, in any state but LEFT.
   *
   * @throws IOException if a ready ingester is not among them, because such a partial view cannot
   *     prove that another has left
   */
  public Set<String> members(List<String> ready) throws IOException {
    var members = new HashSet<String>();
    for (Shard shard : requireNonNull(shards)) {
      if (shard != null && shard.id() != null && !"LEFT".equals(shard.state())) {
        members.add(shard.id());
      }
    }
    for (String pod : ready) {
      if (!members.contains(pod)) {
        throw new IOException("/ring does not list " + pod + ", which is ready");
      }
    }
    return members;
  }
}
