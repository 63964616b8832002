package io.zonestack.guard.model;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LedgerFormatTest {
  @Test
  void readsVersionOneWhole() throws IOException {
    String sample;
    try (InputStream in = requireNonNull(getClass().getResourceAsStream("ledger-v1.json"))) {
      sample = new String(in.readAllBytes(), StandardCharsets.UTF_8);
    }
    Ledger ledger = LedgerFormat.read(sample);
    assertThat(ledger.reservations(Reservation.Purpose.LEAVING)).hasSize(1);
    var json = new ObjectMapper();
    assertThat(json.readTree(LedgerFormat.write(ledger))).isEqualTo(json.readTree(sample));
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
