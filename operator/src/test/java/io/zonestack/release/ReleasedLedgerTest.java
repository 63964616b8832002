package io.zonestack.release;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.zonestack.guard.ledger.LedgerFormat;
import io.zonestack.guard.model.Hold;
import io.zonestack.guard.model.Ledger;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** During an upgrade or after a rollback, a replica of 0.1.0 and today's share each ledger. */
class ReleasedLedgerTest {
  private static final ObjectMapper JSON = new ObjectMapper();

  static Stream<Arguments> released() {
    return Frozen.lines("ledgers.tsv").stream()
        .map(line -> Arguments.of((Object[]) line.split("\t")));
  }

  @ParameterizedTest(name = "{index}: {0}")
  @MethodSource("released")
  void aReleasedLedgerKeepsItsMeaningAndIsWrittenBackWhole(String word, String text)
      throws JsonProcessingException {
    Ledger ledger = LedgerFormat.read(text);

    Hold hold = ledger.downscaleHold();
    assertThat(
            hold == null ? ledger.reservations().get(0).purpose().action() : hold.reason().word())
        .isEqualTo(word);
    JsonNode written = JSON.readTree(LedgerFormat.write(ledger, null));
    assertThat(JsonFacts.of("", written, key -> true))
        .containsAll(JsonFacts.of("", JSON.readTree(text), key -> true));
  }
}
