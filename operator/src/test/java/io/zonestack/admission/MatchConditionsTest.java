package io.zonestack.admission;

import static org.assertj.core.api.Assertions.assertThat;

import io.zonestack.kube.Key;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MatchConditionsTest {
  private static final Key OURS = new Key("obs", "db.a");

  private static Pattern patternOf(Stream<Key> many) {
    String condition =
        MatchConditions.condition(Stream.concat(many, Stream.of(OURS)).toList(), "-[0-9]+");
    assertThat(condition).hasSizeLessThan(21_000);
    return Pattern.compile(
        condition.substring(condition.indexOf('^'), condition.lastIndexOf('\'')));
  }

  @Test
  void aNamespaceWithTooManyNamesIsMatchedWholeAndOthersStayExact() {
    Pattern pattern = patternOf(IntStream.range(0, 5000).mapToObj(i -> new Key("big", "set" + i)));
    assertThat(List.of("big/set4999-0", "obs/db.a-12")).allMatch(pattern.asMatchPredicate());
    assertThat(List.of("obs/dbxa-0", "obs/other-0", "bigger/set1-0"))
        .noneMatch(pattern.asMatchPredicate());
  }

  @Test
  void tooManyNamespacesAreAllStillMatched() {
    Pattern pattern = patternOf(IntStream.range(0, 5000).mapToObj(i -> new Key("team" + i, "db")));
    assertThat(List.of("team4999/db-0", "obs/db.a-0")).allMatch(pattern.asMatchPredicate());
  }
}
