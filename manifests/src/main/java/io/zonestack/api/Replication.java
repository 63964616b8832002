package io.zonestack.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The number of copies, and the node labels that make a zone. */
@Section
public record Replication(
    @JsonPropertyDescription(
            "Copies of each line. With 2, one lost zone fails writes. Default: 3, or "
                + "1 for 1x.demo.")
        @Min(1)
        @Max(100)
        @Nullable Integer factor,
    @JsonPropertyDescription(
            "The node labels whose values, joined in this order, name a pod's zone. "
                + "The keys cannot change on a live stack.")
        @Size(max = 8)
        @Nullable List<Zone> zones,
    @JsonPropertyDescription(
            "Sends pushes and queries to pods in the client's own zone, and raises the default "
                + "replicas of the components that serve them to the factor. Default: true with "
                + "zones from template revision 2, else false. With zones and tenants, the "
                + "Services do so on revision 1 too.")
        @Nullable Boolean keepTrafficInZone) {
  /** The constructor of 0.1.0, which leaves {@code keepTrafficInZone} unset. */
  public Replication(@Nullable Integer factor, @Nullable List<Zone> zones) {
    this(factor, zones, null);
  }

  /** One node label of a zone's name. */
  @Section
  public record Zone(
      @JsonPropertyDescription("A node label key, such as topology.kubernetes.io/zone.") @Required
          @Nullable String topologyKey,
      @JsonPropertyDescription(
              "How unevenly a component's pods may spread over this label's values. "
                  + "Default: 1.")
          @Min(1)
          @Max(10000)
          @Nullable Integer maxSkew,
      @JsonPropertyDescription(
              "On one key at most: an ingester StatefulSet is pinned to each of these "
                  + "label values. Values can be added, removed and replaced on a live stack.")
          @Size(max = 32)
          @Nullable List<String> values) {}
}
