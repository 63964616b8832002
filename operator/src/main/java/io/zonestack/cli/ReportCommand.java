package io.zonestack.cli;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.zonestack.cli.inspect.Report;
import io.zonestack.kube.Json;
import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that reads a {@link Report} from a cluster, prints it, and exits as it says. */
abstract class ReportCommand extends Subcommand implements Callable<Integer> {
  enum ReportFormat {
    TEXT,
    JSON
  }

  @Mixin ClusterOptions cluster;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "text|json",
      description = "Both show the same facts. Default: text.")
  private ReportFormat format = ReportFormat.TEXT;

  abstract Report read(KubernetesClient client);

  @Override
  public Integer call() {
    try (KubernetesClient client = cluster.connect()) {
      Report report = read(client);
      boolean json = format == ReportFormat.JSON;
      out().print(json ? Json.tree(report).toPrettyString() + "\n" : report.text());
      if (report.needsAttention()) {
        return FAILED;
      }
      return report.errors().isEmpty() ? 0 : BAD_INPUT;
    }
  }
}
