package io.zonestack.loki;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.zonestack.kube.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Loki's {@code /ring} page. Each ingester's entry is named after its pod. */
public record Ring(List<Entry> entries) {
  /** One ingester's entry. Loki shows the state UNHEALTHY once its heartbeat has stopped. */
  public record Entry(String id, String state, String zone) {
    public boolean isActive() {
      return state.equals("ACTIVE");
    }
  }

  private record Shard(@Nullable String id, @Nullable String state, @Nullable String zone) {}

  private record Page(@Nullable List<@Nullable Shard> shards) {}

  /** Reads the entries, sorted by id, and without those that have LEFT. */
  static Ring parse(byte[] json) throws IOException {
    Page page;
    try {
      page = Json.MAPPER.readValue(json, Page.class);
    } catch (JsonProcessingException e) {
      page = null;
    }
    if (page == null || page.shards() == null) {
      throw new IOException("/ring did not answer with a JSON list of shards");
    }
    var entries = new ArrayList<Entry>();
    for (Shard shard : page.shards()) {
      if (shard != null && shard.id() != null && !"LEFT".equals(shard.state())) {
        entries.add(
            new Entry(
                shard.id(),
                requireNonNullElse(shard.state(), ""),
                requireNonNullElse(shard.zone(), "")));
      }
    }
    return new Ring(entries.stream().sorted(Comparator.comparing(Entry::id)).toList());
  }

  public Optional<Entry> entry(String id) {
    return entries.stream().filter(entry -> entry.id().equals(id)).findFirst();
  }

  /**
   * The ingesters that are in the ring.
   *
   * @throws IOException if a ready ingester is not among them, because such a partial view cannot
   *     prove that another has left
   */
  public Set<String> members(List<String> ready) throws IOException {
    Set<String> members = entries.stream().map(Entry::id).collect(Collectors.toSet());
    for (String pod : ready) {
      if (!members.contains(pod)) {
        throw new IOException("/ring does not list " + pod + ", which is ready");
      }
    }
    return members;
  }
}
