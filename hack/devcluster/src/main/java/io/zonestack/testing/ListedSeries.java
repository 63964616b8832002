package io.zonestack.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Checks a real scrape against the list of the series that the alerts and the dashboard name. */
public final class ListedSeries {
  private static final Path LIST = Path.of("../deploy/monitoring/test/series.txt");

  private ListedSeries() {}

  /** Fails unless the scrape has each series that is listed for the exporter. */
  public static void assertExported(String exporter, String scrape) throws IOException {
    assertThat(Files.readAllLines(LIST).stream().map(line -> List.of(line.split(" "))))
        .filteredOn(row -> row.get(0).equals(exporter))
        .isNotEmpty()
        .allMatch(row -> scrape.lines().anyMatch(sample -> matches(row, sample)));
  }

  private static boolean matches(List<String> row, String sample) {
    return sample.split("[{ ]", 2)[0].equals(row.get(1))
        && row.stream()
            .skip(2)
            .allMatch(
                part ->
                    part.equals(">0")
                        ? !sample.matches(".* 0(\\.0)?")
                        : sample.replace('{', ',').contains("," + part));
  }
}
