package io.zonestack.cli;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.zonestack.cli.inspect.Target;
import io.zonestack.cli.inspect.ZonesReport;
import io.zonestack.kube.Kind;
import io.zonestack.plan.BadInputException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code zonestack zones}. */
@Command(
    name = "zones",
    description = {
      "Shows zones, what is rolling or held in each, and each pod's node and zone.",
      "Exits with 1 when a zone-aware pod on a node lacks that node's zone."
    },
    footer = {"  zonestack zones logs -n obs", "  zonestack zones -A -o json"})
final class ZonesCommand extends ReportCommand {
  @Parameters(
      paramLabel = "STACK",
      arity = "0..1",
      description = "One stack. Default: all groups and zone-aware pods of the namespace.")
  private @Nullable String name;

  @Option(
      names = {"-A", "--all-namespaces"},
      description = "Look in every namespace.")
  private boolean everywhere;

  @Override
  ZonesReport read(KubernetesClient client) {
    if (name == null) {
      return ZonesReport.read(client, everywhere ? "" : cluster.namespace(), null);
    }
    if (everywhere) {
      throw new BadInputException("a stack is in one namespace; drop -A, or the stack's name");
    }
    Target target = Target.named(name, cluster.namespace(), client);
    if (!target.kind().equals(Kind.STACK)) {
      throw new BadInputException(target + " is no stack; `zonestack status` shows its members");
    }
    return ZonesReport.read(client, target.key().namespace(), target);
  }
}
