package io.zonestack.bench;

import io.zonestack.bench.Invariant.Violation;
import io.zonestack.testing.OperatorBuild;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The command line of {@code hack/bench}, which starts it in this module's folder. */
@Command(name = "hack/bench")
public final class Benchmark implements Callable<Integer> {
  private enum Scenario {
    RENDER,
    MEMORY,
    START,
    LABEL,
    MANY,
    LARGE,
    ROLLOUT,
    GROUP,
    DRAIN,
    STACKS
  }

  @Spec private CommandSpec spec;

  @Parameters(paramLabel = "NAME", description = "Of ${COMPLETION-CANDIDATES}. Default: all.")
  private Set<Scenario> chosen = EnumSet.allOf(Scenario.class);

  @Option(names = "--scale", paramLabel = "F", description = "Multiplies the numbers of objects.")
  private double scale = 1;

  private final ResultTable table = new ResultTable("SCENARIO", "MEASURE", "VALUE");

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Benchmark())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .execute(arguments));
  }

  @Override
  public Integer call() {
    require(scale > 0 && scale <= 10, "--scale: use a factor above 0, and at most 10");
    try {
      run(Scenario.RENDER, this::render);
      if (wants(Scenario.MEMORY, Scenario.START, Scenario.LABEL, Scenario.MANY, Scenario.LARGE)) {
        try (var scenarios = new LabelScenarios(table, this::scaled)) {
          run(Scenario.MEMORY, scenarios::memory);
          run(Scenario.START, scenarios::start);
          run(Scenario.LABEL, scenarios::label);
          run(Scenario.MANY, scenarios::many);
          run(Scenario.LARGE, scenarios::large);
        }
      }
      var groups = new GroupScenarios(table, this::scaled);
      run(Scenario.ROLLOUT, groups::rollout);
      run(Scenario.GROUP, groups::group);
      run(Scenario.DRAIN, groups::drain);
      run(Scenario.STACKS, new StacksScenario(table, scaled(100))::run);
    } finally {
      System.out.print(table);
    }
    return 0;
  }

  @Command(name = "faults")
  int faults(
      @Option(names = "--faults", paramLabel = "N", defaultValue = "200") int count,
      @Option(names = "--seed", paramLabel = "S", defaultValue = "1") long seed)
      throws Exception {
    require(count > 0 && count <= 10_000, "--faults: use 1 to 10000");
    Consumer<String> progress = System.err::println;
    try (FaultRun run = new FaultRun(progress)) {
      List<Violation> violations = run.run(count, seed);
      System.out.print(run.table(violations));
      violations.forEach(it -> System.out.println(it.invariant().words + ": " + it.evidence()));
      return violations.isEmpty() ? 0 : 1;
    }
  }

  @Command(name = "gateway")
  int gateway(
      @Option(names = "--rounds", paramLabel = "N", defaultValue = "5") int rounds,
      @Option(names = "--seconds", paramLabel = "S", defaultValue = "10") int seconds)
      throws Exception {
    require(rounds > 0 && rounds <= 100, "--rounds: use 1 to 100");
    require(seconds > 0 && seconds <= 60, "--seconds: use 1 to 60");
    try {
      new GatewayRun(table, rounds, seconds, false).run();
      new GatewayRun(table, rounds, seconds, true).run();
    } finally {
      System.out.print(table);
    }
    return 0;
  }

  private void render() {
    String example = OperatorBuild.CURRENT.root().resolve("examples/three-zones.yaml").toString();
    List<Duration> times =
        Stream.generate(() -> MeasuredOperator.time("render", "-f", example))
            .limit(scaled(11))
            .toList();
    table.add(
        "render",
        "wall time, median of " + times.size(),
        "%.2f s",
        Timing.seconds(Timing.median(times)));
  }

  private void run(Scenario scenario, Runnable body) {
    if (wants(scenario)) {
      System.err.print("Measuring " + scenario.name().toLowerCase(Locale.ROOT) + ": ");
      long began = System.nanoTime();
      body.run();
      System.err.println(Timing.since(began).toSeconds() + " s");
    }
  }

  private boolean wants(Scenario... any) {
    return !Collections.disjoint(chosen, List.of(any));
  }

  private int scaled(int count) {
    return (int) Math.max(1, Math.round(count * scale));
  }

  private void require(boolean holds, String advice) {
    if (!holds) {
      throw new ParameterException(spec.commandLine(), advice);
    }
  }
}
