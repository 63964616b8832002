package io.zonestack.validation;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Quantity;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QuantitiesTest {
  @ParameterizedTest
  @CsvSource({
    "2000m, 2",
    "0.5, 500m",
    "1.5Gi, 1536Mi",
    "1024Mi, 1Gi",
    "1073741824, 1Gi",
    "2000M, 2G",
    "1e3, 1k",
    "+1E+3, 1k",
    "1E, 1E",
    "1Ei, 1Ei",
    "5., 5",
    ".5Ki, 512",
    "25e-2, 250m",
    "100u, 1m",
    "0Gi, 0",
    "500Mi, 500Mi",
    "1000Mi, 1000Mi"
  })
  void oneSpellingForEachValue(String given, String canonical) {
    assertThat(Quantities.format(Quantities.value(given))).isEqualTo(canonical);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "-1", "1GB", "1 Gi", "Gi", "1e999999999", "9Ei"})
  void otherTextIsNoQuantity(String text) {
    assertThat(Quantities.parse(text)).isNull();
  }

  @Provide
  Arbitrary<String> suffixes() {
    return Arbitraries.of("m", "", "k", "M", "G", "Ki", "Mi", "Gi", ".25Gi", "e2");
  }

  @Property(seed = "1")
  void theCanonicalFormKeepsTheValue(
      @ForAll @IntRange(max = 1_000_000) int number, @ForAll("suffixes") String suffix) {
    String canonical = Quantities.format(Quantities.value(number + suffix));
    assertThat(new Quantity(canonical).getNumericalAmount())
        .isEqualByComparingTo(new Quantity(number + suffix).getNumericalAmount());
    assertThat(Quantities.format(Quantities.value(canonical))).isEqualTo(canonical);
  }
}
