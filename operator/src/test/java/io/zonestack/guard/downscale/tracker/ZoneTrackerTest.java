package io.zonestack.guard.downscale.tracker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ZoneTrackerTest {
  private Instant now = Instant.EPOCH;

  /** A store whose every call fails, with a message that counts the calls. */
  private static final class Unreachable implements TrackerStore {
    private int calls;

    @Override
    public String where(String namespace) {
      return "store";
    }

    @Override
    public Page load(String namespace) throws IOException {
      calls++;
      throw new IOException("call " + calls);
    }
  }

  @Test
  void leavesAnUnreachableStoreAloneForAMomentInThatNamespace() {
    var store = new Unreachable();
    var tracker = new ZoneTracker(store, store, Duration.ofMinutes(1), () -> now);
    assertThatThrownBy(() -> tracker.read("obs", key -> true)).hasMessageEndingWith("call 1");
    now = now.plusSeconds(4);
    assertThatThrownBy(() -> tracker.read("obs", key -> true)).hasMessageEndingWith("call 1");
    assertThatThrownBy(() -> tracker.read("other", key -> true)).hasMessageEndingWith("call 2");
    now = now.plusSeconds(1);
    assertThatThrownBy(() -> tracker.read("obs", key -> true)).hasMessageEndingWith("call 3");
  }

  /** A store that answers with these entries. */
  private record Holding(Map<String, String> entries) implements TrackerStore {
    @Override
    public String where(String namespace) {
      return "holding";
    }

    @Override
    public Page load(String namespace) {
      return new Page(entries, (key, json) -> false);
    }
  }

  @Test
  void namesTheStoreThatFailed() {
    var tracker =
        new ZoneTracker(new Holding(Map.of()), new Unreachable(), Duration.ofMinutes(1), () -> now);

    assertThatThrownBy(() -> tracker.read("obs", key -> true))
        .hasMessage("the zone tracker store is unreachable: call 1");
    assertThatThrownBy(() -> tracker.record("obs", "a", now))
        .hasMessage("the zone tracker holding is unreachable: other writers won 50 times in a row");
  }

  @Test
  void aCorruptEntryIsNoOutage() {
    var store = new Holding(Map.of("broken", "[]"));
    var tracker = new ZoneTracker(store, store, Duration.ofMinutes(1), () -> now);

    assertThatThrownBy(() -> tracker.read("obs", key -> true))
        .hasMessageStartingWith("the zone tracker holding is corrupt: the entry broken");
    assertThat(tracker.read("obs", "other"::equals)).isEmpty();
  }

  /** Release 0.1.0 needs this field in this form. Anything new goes in another field. */
  @Test
  void anEntryKeepsTheFirstReleasesFormAndTheFieldsOfALaterOne() {
    String time = "\"lastDownscaled\":\"1970-01-01T00:00:00Z\"";
    assertThat(EntryFormat.withTime("store", "a", null, now)).isEqualTo("{" + time + "}");

    String later = EntryFormat.withTime("store", "a", "{\"cause\":\"RETIRED\"}", now);
    assertThat(later).isEqualTo("{\"cause\":\"RETIRED\"," + time + "}");
    assertThat(EntryFormat.time("store", "a", later)).isEqualTo(now);
  }
}
