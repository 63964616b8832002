package io.zonestack.guard.eviction;

import static org.assertj.core.api.Assertions.assertThat;

import io.zonestack.admission.Registered;
import io.zonestack.api.Keys;
import io.zonestack.kube.Key;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class EvictionCoverageTest {
  private static final Key OURS = new Key("obs", "logs-ingester");
  private static final Key OTHER = new Key("shop", "db.a");
  private static final List<Key> BOTH = List.of(OURS, OTHER);
  private static final String RECORD = "obs/logs-ingester,shop/db.a";

  /** What 0.1.0 registers for both sets, and searches for a stack's names. */
  private static final String RELEASED =
      "(request.namespace + '/' + request.name).matches('^(obs/logs-ingester|shop/db[.]a)-[0-9]+$')";

  private static Optional<Boolean> covers(
      @Nullable String record, List<Key> expected, Key set, String... conditions) {
    Map<String, String> annotations =
        record == null ? Map.of() : Map.of(EvictionCoverage.ANNOTATION, record);
    var webhook = new Registered(Set.of("obs", "shop"), List.of(conditions), annotations);
    return EvictionCoverage.covers(webhook, expected, Map.of(), List.of(set));
  }

  @Test
  void theRecordDecidesWhileTheRegistrationLagsBehind() {
    Key added = new Key("obs", "new-ingester");
    List<Key> expected = List.of(OURS, OTHER, added);
    assertThat(covers(RECORD, expected, OURS, RELEASED)).contains(true);
    assertThat(covers(RECORD, expected, added, RELEASED)).contains(false);
  }

  @Test
  void theFirstReleasesRegistrationIsRecognisedOrLeftOpenButNeverDenied() {
    assertThat(covers(null, BOTH, OURS, RELEASED)).contains(true);
    assertThat(covers(null, List.of(OURS), OURS, RELEASED)).isEmpty();
  }

  @Test
  void anEditedRegistrationGuardsNothing() {
    assertThat(covers(RECORD, BOTH, OURS, "false && " + RELEASED)).contains(false);
    assertThat(covers(RECORD, BOTH, OURS, RELEASED, "false")).contains(false);
    assertThat(covers(null, BOTH, OURS, RELEASED, "false")).contains(false);
    assertThat(covers("nonsense", BOTH, OURS, RELEASED)).contains(false);
  }

  @Test
  void aNamespaceThatIsNotSelectedOrHasOptedOutIsNotGuarded() {
    var webhook = new Registered(Set.of("shop"), List.of(RELEASED), Map.of());
    var disabled = Map.of(Keys.NAMESPACE_GUARD, "disabled");
    assertThat(EvictionCoverage.covers(webhook, BOTH, Map.of(), List.of(OTHER))).contains(true);
    assertThat(EvictionCoverage.covers(webhook, BOTH, Map.of(), List.of(OURS))).contains(false);
    assertThat(EvictionCoverage.covers(webhook, BOTH, disabled, List.of(OTHER))).contains(false);
  }
}
