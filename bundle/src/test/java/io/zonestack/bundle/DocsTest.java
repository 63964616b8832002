package io.zonestack.bundle;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The links of the README and the manual. */
class DocsTest {
  private static final Path README = Path.of("../README.md");
  private static final Pattern LOCAL_LINK = Pattern.compile("]\\((?!https?:)([^)]+)\\)");

  static List<Path> pages() throws IOException {
    try (Stream<Path> docs = Files.list(Path.of("../docs"))) {
      return Stream.concat(Stream.of(README), docs.filter(file -> file.toString().endsWith(".md")))
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everyLinkLeadsToAFileAndItsHeading(Path page) throws IOException {
    for (String link : links(page)) {
      String[] parts = link.split("#", 2);
      Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
      assertThat(target).as("%s links %s", page, link).exists();
      if (parts.length == 2) {
        assertThat(anchors(target)).as("%s links %s", page, link).contains(parts[1]);
      }
    }
  }

  @Test
  void theReadmeLinksEveryPage() throws IOException {
    List<Path> linked = links(README).stream().map(README::resolveSibling).toList();
    assertThat(pages()).filteredOn(page -> !page.equals(README)).isSubsetOf(linked);
  }

  private static List<String> links(Path page) throws IOException {
    return LOCAL_LINK.matcher(prose(page)).results().map(link -> link.group(1)).toList();
  }

  /** The anchors that GitHub gives a page's headings. */
  private static List<String> anchors(Path page) throws IOException {
    return prose(page)
        .lines()
        .filter(line -> line.startsWith("#"))
        .map(line -> line.replaceFirst("#+ ", "").toLowerCase(Locale.ROOT))
        .map(heading -> heading.replaceAll("[^\\w -]", "").replace(' ', '-'))
        .toList();
  }

  private static String prose(Path page) throws IOException {
    return Files.readString(page).replaceAll("(?s)```.*?```", "");
  }
}
