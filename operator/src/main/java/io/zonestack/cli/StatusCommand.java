package io.zonestack.cli;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.zonestack.cli.inspect.AutoscalerReport;
import io.zonestack.cli.inspect.Report;
import io.zonestack.cli.inspect.StackReport;
import io.zonestack.cli.inspect.Target;
import io.zonestack.kube.Kind;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code zonestack status}. */
@Command(
    name = "status",
    description = {
      "Shows a stack's verdict, and whether it can lose a zone now.",
      "Exits with 0 when it is ready, and with 1 when it is waiting or degraded."
    },
    footer = {
      "  zonestack status logs -n obs",
      "  zonestack status logs -o json | jq .zoneLoss.survivable",
      "  zonestack status zoneautoscaler/web"
    })
final class StatusCommand extends ReportCommand {
  @Parameters(paramLabel = "STACK", description = "A stack's name, or zoneautoscaler/NAME.")
  private String name;

  @Override
  Report read(KubernetesClient client) {
    Target target = Target.named(name, cluster.namespace(), client);
    return target.kind().equals(Kind.STACK)
        ? StackReport.read(client, target)
        : AutoscalerReport.read(client, target);
  }
}
