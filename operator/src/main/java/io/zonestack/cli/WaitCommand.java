package io.zonestack.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.zonestack.cli.inspect.Progress;
import io.zonestack.cli.inspect.ReadinessWaiter;
import io.zonestack.cli.inspect.Target;
import io.zonestack.plan.BadInputException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code zonestack wait}. */
@Command(
    name = "wait",
    description = {
      "Waits for the verdict on a stack, or on every object of a file.",
      "Exits with 0 when all have succeeded, 1 when one has failed, 3 on a timeout."
    },
    footer = {
      "  zonestack wait logs -n obs --timeout 20m",
      "  kubectl apply -f app.yaml && zonestack wait -f app.yaml",
      "  zonestack wait zoneautoscaler/web --timeout 0"
    })
final class WaitCommand extends Subcommand implements Callable<Integer> {
  @Mixin private ClusterOptions cluster;
  @Mixin private InputOptions input;

  @Parameters(
      paramLabel = "STACK",
      arity = "0..1",
      description = "A stack's name, or zoneautoscaler/NAME.")
  private @Nullable String name;

  @Option(
      names = "--timeout",
      paramLabel = "D",
      description =
          "How long to wait, such as 90s or 10m; 0 looks once. Default: by kind, from 30s for a ConfigMap to 30m for a stack.")
  private @Nullable Duration timeout;

  @Override
  public Integer call() throws InterruptedException {
    if (input.isGiven() == (name != null)) {
      throw new BadInputException("name either a stack or -f FILE; see 'zonestack wait --help'");
    }
    List<ObjectNode> manifests = name == null ? input.read() : List.of();
    try (KubernetesClient client = cluster.connect()) {
      boolean strict = cluster.explicitNamespace().isPresent();
      List<Target> targets =
          name == null
              ? Target.of(manifests, cluster.namespace(), strict, client)
              : List.of(Target.named(name, cluster.namespace(), client));
      var progress = new Progress(out(), isTerminal());
      var result = new ReadinessWaiter(client, progress, timeout).await(targets);
      out().println(result.report());
      return switch (result.end()) {
        case SUCCEEDED -> 0;
        case FAILED -> FAILED;
        case TIMED_OUT -> TIMED_OUT;
      };
    }
  }

  /** There is no console when output is redirected; jvm.options keeps that so on Java 22 to 24. */
  @SuppressWarnings("SystemConsoleNull")
  private static boolean isTerminal() {
    return System.console() != null && !"dumb".equals(System.getenv("TERM"));
  }
}
