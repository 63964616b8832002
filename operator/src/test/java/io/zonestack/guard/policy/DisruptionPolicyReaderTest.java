package io.zonestack.guard.policy;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.zonestack.guard.model.DisruptionPolicy;
import io.zonestack.guard.model.GroupId;
import io.zonestack.loki.PodEndpoint;
import io.zonestack.validation.Durations;
import io.zonestack.validation.MaxUnavailable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DisruptionPolicyReaderTest {
  private static DisruptionPolicy endpoint(String port, String path) {
    return new DisruptionPolicyReader(
            Map.of(DisruptionPolicyReader.PREPARE, "true"),
            Map.of(DisruptionPolicyReader.PORT, port, DisruptionPolicyReader.PATH, path))
        .ofOthers();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "0", "65536", "80@other", "80/x", "http", "+80", "80\n"})
  void refusesAnOddPort(String port) {
    assertThat(endpoint(port, "x").badEndpoint()).contains("a port from 1 to 65535");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "/", "//other/x", "a/../b", "a b", "a#b", "@other", "a%zz", "a\r\nb"})
  void refusesAnOddPath(String path) {
    assertThat(endpoint("80", path).badEndpoint()).contains("a URL path").doesNotContain("\n");
  }

  @Test
  void anEmptyRolloutGroupLabelIsNoGroup() {
    assertThat(DisruptionPolicyReader.groupOf("obs", "a", Map.of("rollout-group", ""))).isEmpty();
    assertThat(
            DisruptionPolicyReader.groupOf("obs", "a", Map.of("rollout-group", "db"))
                .map(GroupId::label))
        .contains("rollout-group/db");
  }

  @Test
  void buildsUrlsForBothAddressFamilies() {
    PodEndpoint endpoint = requireNonNull(endpoint("80", "/a/b?flush=true").prepare());
    assertThat(endpoint.at("::1", false)).hasToString("http://[::1]:80/a/b?flush=true");
    assertThatThrownBy(() -> endpoint.at("localhost", false))
        .hasMessageContaining("not an IP address");
  }

  @Property(seed = "1", tries = 500)
  void noSettingChangesTheHost(@ForAll("urlText") String port, @ForAll("urlText") String path) {
    for (DisruptionPolicy settings : List.of(endpoint(port, "x"), endpoint("80", path))) {
      PodEndpoint endpoint = settings.prepare();
      assertThat(endpoint == null).isEqualTo(settings.badEndpoint() != null);
      if (endpoint != null) {
        assertThat(endpoint.at("127.0.0.1", false)).hasHost("127.0.0.1").hasNoUserInfo();
      }
    }
  }

  @Provide
  Arbitrary<String> urlText() {
    return Arbitraries.strings().withChars("a18/.@:?#%\\[ ").ofMaxLength(5);
  }

  @ParameterizedTest
  @CsvSource({"12h,PT12H", "1h30m,PT1H30M", "1.5h,PT1H30M", "250ms,PT0.25S", "0,PT0S"})
  void readsGoDurations(String text, Duration expected) {
    assertThat(Durations.parse(text)).contains(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "12", "1d", "-1h", "1h ", "999999999999h"})
  void refusesOtherDurations(String text) {
    assertThat(Durations.parse(text)).isEmpty();
  }

  @Property(seed = "1", tries = 200)
  void aPrintedWaitIsNeverTooShort(@ForAll @LongRange(max = 1_000_000_000) long millis) {
    Duration wait = Duration.ofMillis(millis);
    assertThat(Durations.parse(Durations.format(wait)).orElseThrow())
        .isBetween(wait, wait.plusMillis(999));
  }

  @Property(seed = "1", tries = 200)
  void aPercentageAllowsOnePodAndAtMostAll(
      @ForAll @IntRange(min = 1, max = 100) int percent, @ForAll @IntRange(min = 1) int pods) {
    assertThat(MaxUnavailable.parse(percent + "%").orElseThrow().of(pods)).isBetween(1, pods);
  }

  @Test
  void tellsOfSettingsThatHaveNoEffect() {
    DisruptionPolicy settings =
        new DisruptionPolicyReader(
                Map.of(),
                Map.of(
                    DisruptionPolicyReader.MAX_UNAVAILABLE,
                    "0",
                    "grafana.com/rollout-delayed-downscale",
                    "1h"))
            .ofOthers();
    assertThat(settings.budget()).isEqualTo(MaxUnavailable.ONE);
    assertThat(settings.notices())
        .hasSize(2)
        .first()
        .asString()
        .contains("rollout-delayed-downscale");
  }

  @Test
  void theTimeBetweenZonesIsAnAnnotationOrElseALabel() {
    Map<String, String> hour = Map.of(DisruptionPolicyReader.MIN_TIME, "1h");
    Map<String, String> day = Map.of(DisruptionPolicyReader.MIN_TIME, "24h");
    assertThat(new DisruptionPolicyReader(hour, Map.of()).ofOthers().minTime()).hasHours(1);
    assertThat(new DisruptionPolicyReader(hour, day).ofOthers().minTime()).hasHours(24);
  }

  @Test
  void aSettingInTheWrongPlaceHasNoEffectAndIsNamed() {
    DisruptionPolicy settings =
        new DisruptionPolicyReader(
                Map.of(DisruptionPolicyReader.PAUSED, "true"),
                Map.of(
                    DisruptionPolicyReader.PREPARE,
                    "true",
                    DisruptionPolicyReader.FORCE_REPLICAS,
                    "1"))
            .ofOthers();
    assertThat(settings.paused()).isFalse();
    assertThat(settings.desired()).isNull();
    assertThat(settings.notices())
        .satisfiesExactly(
            notice -> assertThat(notice).contains("prepare-downscale", "make it a label"),
            notice -> assertThat(notice).contains("rollout-paused", "make it an annotation"),
            notice -> assertThat(notice).contains("rollout-force-replicas has no effect"));
  }
}
