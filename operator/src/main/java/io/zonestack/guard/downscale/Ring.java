package io.zonestack.guard.downscale;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.zonestack.guard.model.GroupState;
import io.zonestack.guard.model.OrdinalState;
import io.zonestack.guard.model.PrepareDownscaleEndpoint;
import io.zonestack.kube.Json;
import io.zonestack.kube.UnknownStateException;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads Loki's ingester ring from the ingesters that stay. */
final class Ring {
  private static final int TRIES = 3;
  private static final Duration LIMIT = Duration.ofSeconds(3);

  private final PodCalls calls;

  record Shard(@Nullable String id, @Nullable String state) {}

  record Page(@Nullable List<@Nullable Shard> shards) {}

  Ring(PodCalls calls) {
    this.calls = calls;
  }

  /**
   * The ring's members, which Loki names after their pods.
   *
   * @throws UnknownStateException when no ingester shows the ring
   */
  Set<String> members(GroupState state) {
    String problem = "no ingester is ready";
    List<OrdinalState> serving = state.seats().stream().filter(OrdinalState::serving).toList();
    for (OrdinalState seat : serving.stream().limit(TRIES).toList()) {
      PrepareDownscaleEndpoint http = seat.set().settings().prepare();
      if (http == null) {
        continue;
      }
      try {
        return parse(
            calls.get(
                new PrepareDownscaleEndpoint(http.port(), "ring"),
                requireNonNull(seat.pod()),
                LIMIT),
            serving.stream().map(OrdinalState::name).toList());
      } catch (IOException e) {
        problem = String.valueOf(e.getMessage());
      }
    }
    throw new UnknownStateException("Loki's ring cannot be read: " + problem);
  }

  /** A page that lacks a serving ingester is a partial view, and proves nobody's absence. */
  static Set<String> parse(byte[] json, List<String> serving) throws IOException {
    Page page;
    try {
      page = Json.MAPPER.readValue(json, Page.class);
    } catch (JsonProcessingException e) {
      page = null;
    }
    if (page == null || page.shards() == null) {
      throw new IOException("/ring did not answer with a JSON list of shards");
    }
    var members = new HashSet<String>();
    for (Shard shard : page.shards()) {
      if (shard != null && shard.id() != null && !"LEFT".equals(shard.state())) {
        members.add(shard.id());
      }
    }
    for (String pod : serving) {
      if (!members.contains(pod)) {
        throw new IOException("/ring does not list " + pod + ", which is ready");
      }
    }
    return members;
  }
}
