package io.zonestack.cli;

import io.zonestack.autoscale.AutoscaleController;
import io.zonestack.autoscale.remote.AllowedServers;
import io.zonestack.kube.controller.Controller;
import io.zonestack.kube.controller.OperatorContext;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of {@code run} for autoscaling, and that feature. */
final class AutoscaleWiring {
  @Option(
      names = "--member-clusters",
      paramLabel = "URL",
      split = ",",
      description =
          "The API servers of other clusters that a ZoneAutoscaler's members may live in."
              + " Default: none.")
  private @Nullable List<String> memberClusters;

  List<Controller> features(OperatorContext context) {
    AllowedServers allowed;
    try {
      allowed = AllowedServers.of(memberClusters == null ? List.of() : memberClusters);
    } catch (IllegalArgumentException e) {
      throw new CliException("--member-clusters: " + e.getMessage());
    }
    return List.of(new AutoscaleController(context, allowed));
  }
}
