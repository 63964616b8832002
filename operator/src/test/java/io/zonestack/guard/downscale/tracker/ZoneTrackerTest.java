package io.zonestack.guard.downscale.tracker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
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
    public Page load(String namespace) throws ZoneTrackerException {
      calls++;
      throw ZoneTrackerException.unreachable("store", "call " + calls, null);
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

  /** Release 0.1.0 needs this field in this form. Anything new goes in another field. */
  @Test
  void anEntryKeepsTheFirstReleasesFormAndTheFieldsOfALaterOne() throws ZoneTrackerException {
    String time = "\"lastDownscaled\":\"1970-01-01T00:00:00Z\"";
    assertThat(EntryFormat.withTime("store", "a", null, now)).isEqualTo("{" + time + "}");

    String later = EntryFormat.withTime("store", "a", "{\"cause\":\"RETIRED\"}", now);
    assertThat(later).isEqualTo("{\"cause\":\"RETIRED\"," + time + "}");
    assertThat(EntryFormat.time("store", "a", later)).isEqualTo(now);
  }
}
