package io.zonestack.autoscale.split;

import static org.assertj.core.api.Assertions.assertThat;

import io.zonestack.autoscale.split.Demand.Eligibility;
import io.zonestack.autoscale.split.Demand.Load;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A member reads {@code MIN-MAX@USED} and is settled unless it has a {@code *} or no {@code @}. It
 * is limited with {@code !}, stuck with {@code ?} and frozen with {@code ~}.
 */
class SplitTest {
  private static final Pattern MEMBER = Pattern.compile("(none|\\d+-\\d+)(?:@(\\d+))?([*!?~]*)");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1-10 | 1-10 none              | 1-9 1-1
          1-10 | 1-7@5 1-1@1! 1-2@1*    | 1-6 1-2 1-2
          1-10 | 1-9@9* 1-1@1!          | 1-9 1-1
          4-10 | 3-6@3 1-4@3            | 2-6 2-4
          4-10 | 3-6@4 1-4@3            | 3-6 1-4
          1-10 | none none none         | 1-4 1-3 1-3
          2-4  | none none none         | 1-2 1-2 none
          3-8  | 2-8 2-8                | 1-4 2-4
          """)
  void agreesWithTheFederatedAutoscaler(String range, String before, String after) {
    assertThat(text(Split.balanced(share(range), demands(before)))).isEqualTo(after);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          unneeded room stays      | 3-30 | 1-20@1 1-5@4 1-5@5       | 1-20 1-5 1-5
          the needy double         | 3-30 | 1-10@10! 1-10@2 1-10@6   | 1-20 1-3 1-7
          a donor in its window    | 2-10 | 1-5@5! 1-5@1*            | 1-5 1-5
          a taker in its window    | 2-10 | 1-5@5!* 1-5@1            | 1-5 1-5
          fresh room is not taken  | 2-10 | 1-3@3! 1-7@4!            | 1-3 1-7
          a lost zone              | 6-30 | 2-10@0? 2-10@2 2-10@2    | 1-1 3-15 2-14
          a full zone              | 2-12 | 1-6@3? 1-6@6!            | 1-4 1-8
          just stuck               | 2-12 | 1-6@3?* 1-6@6!           | 1-6 1-6
          everyone stuck           | 2-12 | 1-8@0? 1-4@0?            | 1-8 1-4
          a standby steps in       | 1-2  | 1-2@0? none              | 1-1 1-1
          not for a brief wait     | 2-4  | 1-2@2 1-2@0?* none       | 1-2 1-2 none
          nor on room in use       | 2-4  | 1-3@3 1-1@0? none        | 1-3 1-1 none
          running pods are adopted | 3-15 | none@8 none@2 none@2     | 1-8 1-4 1-3
          who serves is seated     | 1-4  | none none none@4         | 1-1 none 1-3
          one pod in each zone     | 3-3  | none none none           | 1-1 1-1 1-1
          unreachable keeps it     | 2-10 | 1-5@5! 1-5~              | 1-5 1-5
          lowered past unreachable | 2-4  | 1-5@5 1-5~               | 1-1 1-5
          lowered past the members | 1-2  | 1-3@1 1-3@1 1-3@1        | 1-1 1-1 none
          raised minimum           | 4-4  | 1-2@1 1-2@1 none         | 1-1 2-2 1-1
          an unusable target       | 2-10 | 1-5@1 out                | 2-10 none
          """)
  void balances(String name, String range, String before, String after) {
    assertThat(text(Split.balanced(share(range), demands(before)))).as(name).isEqualTo(after);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          3-12 | none none none          | 1-4 1-4 1-4
          4-11 | 1-4@4! 1-4@1 1-4@0?     | 2-4 1-4 1-3
          6-12 | none out 1-9~           | 2-4 none 1-9
          1-2  | none none none          | 1-1 1-1 none
          """)
  void equalSharesIgnoreLoad(String range, String before, String after) {
    assertThat(text(Split.equal(share(range), demands(before)))).isEqualTo(after);
  }

  @Test
  void takesNoMembersAndTheGreatestRange() {
    assertThat(Split.balanced(share("1-10"), List.of())).isEmpty();
    assertThat(Split.equal(share("1-10"), List.of())).isEmpty();
    assertThat(
            Split.balanced(share("1000000-1000000"), Collections.nCopies(64, Demand.newcomer(0))))
        .containsOnly(share("15625-15625"));
  }

  private static List<Demand> demands(String text) {
    return Arrays.stream(text.split(" +")).map(SplitTest::demand).toList();
  }

  private static Demand demand(String text) {
    Matcher member = MEMBER.matcher(text);
    if (!member.matches()) {
      assertThat(text).isEqualTo("out");
      return Demand.excluded();
    }
    String marks = member.group(3);
    return new Demand(
        marks.contains("~") ? Eligibility.FROZEN : Eligibility.ADJUSTABLE,
        share(member.group(1)),
        member.group(2) == null ? 0 : Integer.parseInt(member.group(2)),
        marks.contains("!")
            ? Load.LIMITED
            : marks.contains("?") ? Load.UNSCHEDULABLE : Load.WITHIN_SHARE,
        member.group(2) != null && !marks.contains("*") && !text.startsWith("none"));
  }

  private static Share share(String text) {
    String[] bounds = text.split("-");
    return text.equals("none")
        ? Share.NONE
        : new Share(Integer.parseInt(bounds[0]), Integer.parseInt(bounds[1]));
  }

  private static String text(List<Share> shares) {
    return shares.stream().map(Share::toString).collect(Collectors.joining(" "));
  }
}
