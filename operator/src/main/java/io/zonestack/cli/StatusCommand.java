package io.zonestack.cli;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.zonestack.cli.inspect.AutoscalerReport;
import io.zonestack.cli.inspect.Report;
import io.zonestack.cli.inspect.StackReport;
import io.zonestack.cli.inspect.Target;
import io.zonestack.kube.Kind;
import io.zonestack.kube.Rest;
import java.time.Instant;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code zonestack status}. */
@Command(
    name = "status",
    description = {
      "Shows a stack's verdict, and whether it can lose a zone now.",
      "Exits with 0 when it is ready, and with 1 when it is waiting or degraded."
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  zonestack status logs -n obs",
      "  zonestack status logs -o json | jq .zoneLoss.survivable",
      "  zonestack status zoneautoscaler/web"
    })
final class StatusCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @Mixin private ClusterOptions cluster;
  @Mixin private ReportOptions output;

  @Parameters(paramLabel = "STACK", description = "A stack's name, or zoneautoscaler/NAME.")
  private String name;

  @Override
  public Integer call() {
    try (KubernetesClient client = cluster.connect()) {
      Target target = Target.named(name, cluster.namespace(), new Rest(client));
      Report report =
          target.kind().equals(Kind.STACK)
              ? StackReport.read(client, target, Instant.now())
              : AutoscalerReport.read(client, target);
      return output.print(report, spec.commandLine().getOut());
    }
  }
}
