package io.zonestack.gateway;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Makes valid LogQL, with comments and quotes wherever they could mislead a lexer. */
final class LogqlGenerator {
  private final Random random;
  private final List<String> firstMatchers;

  /** Every selector has one of the given matchers, which Loki requires not to match everything. */
  LogqlGenerator(Random random, List<String> firstMatchers) {
    this.random = random;
    this.firstMatchers = firstMatchers;
  }

  String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private String gap() {
    return random.nextInt(3) > 0
        ? pick("", " ")
        : pick(
            "\n",
            "\t",
            " # } \" {app=~\".+\"}\n",
            " // ` }\r\n",
            "/* \"} */",
            "/*/ {app=\"web\"} # */",
            " #\r {\n",
            "/* ` ' */",
            "/**/");
  }

  private String awkwardText() {
    return pick(
        "\"}\"",
        "`{app=~\".+\"}`",
        "\"\\\"} or {app=~\\\".+\"",
        "\"\\\\\"",
        "`\\`",
        "\"# x\"",
        "\"/*\"",
        "`*/`",
        "\"//\"",
        "\"'\"",
        "\"`\"",
        "\"é日\"",
        "\"[5m]\"");
  }

  String selector() {
    List<String> matchers =
        new ArrayList<>(List.of(firstMatchers.get(random.nextInt(firstMatchers.size()))));
    for (int more = random.nextInt(3); more > 0; more--) {
      matchers.add(
          pick(
              "app" + gap() + "!=" + gap() + awkwardText(),
              "app=~`web|db`",
              "app!~\"d.\"",
              "age=\"old\"",
              "age!=\"old\""));
    }
    Collections.shuffle(matchers, random);
    return "{" + gap() + String.join(gap() + "," + gap(), matchers) + gap() + "}";
  }

  private String pipeline() {
    StringBuilder stages = new StringBuilder();
    for (int more = random.nextInt(3); more > 0; more--) {
      stages
          .append(gap())
          .append(
              pick(
                  "!= " + gap() + awkwardText(),
                  "|= \"size\" or " + awkwardText(),
                  "|~ `size=[0-9]{1,2}`",
                  "!> \"<_> nothing <_>\"",
                  "| logfmt",
                  "| app=\"web\" or app=~\".+\"",
                  "| line_format \"{{.app}} {{__line__}}\"",
                  "| label_format kind=`{{.app}}`",
                  "| drop age"));
    }
    return stages.toString();
  }

  String logs() {
    String query = gap() + selector() + pipeline() + gap();
    return random.nextInt(5) == 0 ? "(" + query + ")" : query;
  }

  String metric(int depth) {
    if (depth == 0) {
      String range = pick("[10m]", "[30m]", "[5m] offset 5m", "[20m] offset -1m");
      String over = pick("count_over_time", "bytes_over_time") + "(";
      return pick(
          over + gap() + selector() + pipeline() + gap() + range + ")",
          over + selector() + gap() + range + pipeline() + ")",
          over + "(" + selector() + pipeline() + ")" + range + ")",
          "max_over_time(" + selector() + " | logfmt | unwrap size " + range + ") by (app)");
    }
    String inner = metric(depth - 1);
    return switch (random.nextInt(5)) {
      case 0 -> pick("sum", "count", "max") + " by (app) (" + gap() + inner + gap() + ")";
      case 1 -> "(" + inner + gap() + ") " + pick("* 2", "> 1", "/ 4", "or vector(0)");
      case 2 -> "label_replace(" + inner + ", \"copy\", \"$1\", \"app\", `(.{2}).*`)";
      default ->
          "sum("
              + inner
              + ") "
              + gap()
              + pick("+", "-", "/", "or", "and", "unless", "> bool")
              + " "
              + gap()
              + "sum("
              + metric(depth - 1)
              + ")";
    };
  }
}
