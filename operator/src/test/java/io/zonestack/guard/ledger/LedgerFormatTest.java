package io.zonestack.guard.ledger;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.zonestack.guard.model.Hold;
import io.zonestack.guard.model.Ledger;
import io.zonestack.guard.model.Reservation;
import io.zonestack.guard.model.Reservation.Purpose;
import io.zonestack.guard.policy.Downscales;
import io.zonestack.topology.PodName;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class LedgerFormatTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Instant NOON = Instant.parse("2026-03-01T12:00:00Z");

  /** The names that 0.1.0 parses. It takes any other for damage, so never add to these lists. */
  private static final List<String> RELEASED_PURPOSES =
      List.of("ROLLOUT", "EVICTION", "PREPARING", "PREPARED", "LEAVING", "UNDOING");

  private static final List<String> RELEASED_REASONS =
      List.of(
          "OTHER_ZONE_SHORT OTHER_ZONE_ROLLING BUDGET_SPENT ZONE_RECOVERING PAUSED TOO_SOON BUSY RETRIED_TOO_LONG NO_DOWNSCALE BELOW_FACTOR TOO_FEW_ZONES TOO_MANY_AT_ONCE POD_NOT_RUNNING PREPARE_FAILED STILL_IN_RING BAD_SETTING UNKNOWN"
              .split(" "));

  private static final String OF_A_LATER_RELEASE =
      """
      {"version": 1, "canary": {"passed": true}, "zones": {}, "ran": {}, "unrecorded": {},
       "reservations": [
         {"pod": "a-0", "uid": "u", "zone": "a", "purpose": "FLUSHING", "resourceVersion": "1",
          "since": "2026-03-01T10:00:00Z", "until": "2026-03-01T10:00:20Z", "chunks": 7},
         {"pod": "a-0", "uid": "u", "zone": "a", "purpose": "REPLAYING", "resourceVersion": "1",
          "since": "2026-03-01T10:00:00Z", "until": "2026-03-01T10:00:20Z"},
         {"pod": "a-1", "uid": "v", "zone": "a", "purpose": "PREPARING", "resourceVersion": "1",
          "since": "2026-03-01T10:00:00Z", "until": "2026-03-01T10:00:20Z", "repeated": false,
          "detail": "RETIRE"}],
       "downscaleHold": {"reason": "RING_SHORT", "evidence": "why", "next": "wait", "zone": "a"}}
      """;

  @Test
  void whatALaterReleaseStoredIsReadAndSurvivesARewrite() throws IOException {
    Ledger ledger = LedgerFormat.read(OF_A_LATER_RELEASE);
    assertThat(ledger.reservations(Purpose.UNRECOGNIZED)).hasSize(2);
    assertThat(ledger.downscaleHold()).isEqualTo(new Hold(Hold.Reason.UNKNOWN, "why", "wait"));

    Ledger next = Downscales.prepared(ledger, ledger.reservations(Purpose.PREPARING)).orElseThrow();

    assertThat(JSON.readTree(LedgerFormat.write(next, OF_A_LATER_RELEASE)))
        .isEqualTo(JSON.readTree(OF_A_LATER_RELEASE.replace("PREPARING", "PREPARED")));
  }

  @Test
  void whatHasEndedIsNotBroughtBackFromThePreviousText() {
    String text = LedgerFormat.write(Ledger.EMPTY, OF_A_LATER_RELEASE);
    assertThat(LedgerFormat.read(text)).isEqualTo(Ledger.EMPTY);
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "UNRECOGNIZED")
  void everyPurposeIsStoredUnderANameThatTheFirstReleaseKnows(Purpose purpose) throws IOException {
    var reservation =
        new Reservation(new PodName("a", 0), "u", "a", purpose, "1", NOON, NOON, false);
    String text = LedgerFormat.write(Ledger.EMPTY.reserve(List.of(reservation)), null);
    assertThat(JSON.readTree(text).at("/reservations/0/purpose").asText())
        .as("a new purpose needs a new field: see LedgerFormat")
        .isIn(RELEASED_PURPOSES);
    assertThat(LedgerFormat.read(text).reservations()).containsExactly(reservation);
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "CANARY")
  void everyReasonIsStoredUnderANameThatTheFirstReleaseKnows(Hold.Reason reason)
      throws IOException {
    Ledger ledger = Ledger.EMPTY.withDownscaleHold(new Hold(reason, "why", "wait"));
    String text = LedgerFormat.write(ledger, null);
    assertThat(JSON.readTree(text).at("/downscaleHold/reason").asText())
        .as("a new reason needs a new field: see LedgerFormat")
        .isIn(RELEASED_REASONS);
    assertThat(LedgerFormat.read(text)).isEqualTo(ledger);
  }

  @Test
  void theCanarysReasonIsNeverStored() {
    Ledger ledger = Ledger.EMPTY.withDownscaleHold(new Hold(Hold.Reason.CANARY, "why", "wait"));
    assertThatThrownBy(() -> LedgerFormat.write(ledger, null))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void readsVersionOneWhole() throws IOException {
    String sample;
    try (InputStream in = requireNonNull(getClass().getResourceAsStream("ledger-v1.json"))) {
      sample = new String(in.readAllBytes(), StandardCharsets.UTF_8);
    }
    Ledger ledger = LedgerFormat.read(sample);
    assertThat(ledger.reservations(Reservation.Purpose.LEAVING)).hasSize(1);
    assertThat(JSON.readTree(LedgerFormat.write(ledger, null))).isEqualTo(JSON.readTree(sample));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "{",
        "[]",
        "{\"version\":2,\"reservations\":[]}",
        "{\"version\":1}",
        "{\"version\":1,\"reservations\":[{\"pod\":\"a-0\"}]}",
        "{\"version\":1,\"reservations\":[],\"unrecorded\":{\"a\":\"noon\"}}"
      })
  void neverTakesDamageForAnEmptyLedger(String text) {
    assertThatThrownBy(() -> LedgerFormat.read(text)).isInstanceOf(IllegalArgumentException.class);
  }
}
