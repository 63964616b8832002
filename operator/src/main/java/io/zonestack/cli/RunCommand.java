package io.zonestack.cli;

import static java.util.Objects.requireNonNullElse;

import io.zonestack.admission.Webhooks;
import io.zonestack.guard.Guard;
import io.zonestack.kube.Scope;
import io.zonestack.kube.controller.Controller;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.plan.Environment;
import io.zonestack.stack.StackController;
import io.zonestack.stack.StackSettings;
import io.zonestack.topology.AllowedLabels;
import io.zonestack.zonelabel.ZoneLabelController;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IDefaultValueProvider;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;

/**
 * {@code zonestack run}: reads the flags, and runs a {@link OperatorRuntime} until it is told to
 * stop.
 */
@Command(
    name = "run",
    description = {
      "Runs the operator.",
      "Every flag is also a variable: --http-port is ZONESTACK_HTTP_PORT."
    },
    defaultValueProvider = RunCommand.FromEnvironment.class,
    footerHeading = "%nExamples:%n",
    footer = {
      "  zonestack run --no-webhooks",
      "  zonestack run --webhook-url https://127.0.0.1:9443 --http-port 8081"
    })
final class RunCommand implements Callable<Integer> {
  @Mixin private ClusterOptions cluster;
  @Mixin private WebhookOptions webhooks;
  @Mixin private GuardWiring guards;
  @Mixin private AutoscaleWiring autoscale;

  @Option(
      names = "--http-port",
      paramLabel = "P",
      defaultValue = "8080",
      description = "The port of /healthz, /readyz and /metrics. Default: ${DEFAULT-VALUE}.")
  private int httpPort;

  @Option(
      names = "--listen-address",
      paramLabel = "IP",
      description = "The address to listen on. Default: all in a cluster, loopback outside.")
  private @Nullable InetAddress listen;

  @Option(
      names = "--watch-namespaces",
      paramLabel = "NS",
      split = ",",
      description = "The namespaces to serve. Default: all.")
  private @Nullable List<String> watched;

  @Option(
      names = "--allowed-node-labels",
      paramLabel = "KEY",
      split = ",",
      defaultValue = "*",
      description =
          "The node labels that may be copied onto pods; a final * matches any rest. Default: all.")
  private List<String> allowedLabels;

  @Option(
      names = "--loki-image",
      paramLabel = "IMAGE",
      defaultValue = "${env:RELATED_IMAGE_LOKI}",
      description = "The image of new stacks that name none.")
  private @Nullable String lokiImage;

  @Option(
      names = "--cluster-role",
      paramLabel = "NAME",
      description =
          "The ClusterRole that owns the webhook configurations. Default: the one that lets the operator write them.")
  private @Nullable String clusterRole;

  @Option(
      names = "--lease-duration",
      paramLabel = "D",
      defaultValue = "15s",
      description = "How long a standby waits for a silent leader. Default: ${DEFAULT-VALUE}.")
  private Duration lease;

  @Option(
      names = "--watch-timeout",
      paramLabel = "D",
      defaultValue = "60s",
      description =
          "A watch that stalls this long is replaced; liveness fails after three times as long. Default: ${DEFAULT-VALUE}.")
  private Duration watchTimeout;

  @Option(
      names = "--secret-poll-interval",
      paramLabel = "D",
      defaultValue = "10s",
      description =
          "How often each stack's storage Secret and CA are read. Default: ${DEFAULT-VALUE}.")
  private Duration secretPoll;

  @Option(
      names = "--log-format",
      paramLabel = "text|json",
      defaultValue = "text",
      description = "Default: ${DEFAULT-VALUE}.")
  private Logging.Format logFormat;

  @Option(
      names = "--log-level",
      paramLabel = "LEVEL",
      defaultValue = "info",
      description = "debug, info, warn or error. Default: ${DEFAULT-VALUE}.")
  private Logging.Threshold logLevel;

  @Override
  public Integer call() {
    Logging.start(logFormat, logLevel);
    boolean inCluster = cluster.isInCluster();
    InetAddress address =
        listen != null
            ? listen
            : inCluster ? new InetSocketAddress(0).getAddress() : InetAddress.getLoopbackAddress();
    OperatorRuntime.Settings settings =
        new OperatorRuntime.Settings(
            clusterSettings(),
            new InetSocketAddress(address, checkPort("--http-port", httpPort)),
            webhooks.endpoint(cluster, address),
            clusterRole,
            inCluster);
    new OperatorRuntime(cluster.connect(), settings)
        .run((shared, hooks) -> new ZoneLabelController(shared, hooks, allowed()), this::features);
    return 0;
  }

  private AllowedLabels allowed() {
    return new AllowedLabels(allowedLabels.stream().map(String::strip).toList());
  }

  private List<Controller> features(OperatorContext shared, Webhooks hooks) {
    List<Controller> features = new ArrayList<>();
    String image = lokiImage == null || lokiImage.isBlank() ? Environment.DEFAULT_IMAGE : lokiImage;
    Duration poll = atLeast("--secret-poll-interval", secretPoll, 1);
    Guard guard = guards.guard(shared, hooks);
    features.add(
        new StackController(shared, hooks, guard, new StackSettings(image, allowed(), poll)));
    features.add(guard);
    features.addAll(autoscale.features(shared));
    return features;
  }

  private OperatorContext.Settings clusterSettings() {
    Set<String> namespaces =
        requireNonNullElse(watched, List.<String>of()).stream()
            .map(String::strip)
            .filter(name -> !name.isEmpty())
            .map(name -> ClusterOptions.checkNamespace("--watch-namespaces", name))
            .collect(Collectors.toSet());
    String host = requireNonNullElse(System.getenv("POD_NAME"), "zonestack");
    return new OperatorContext.Settings(
        new Scope(cluster.namespace(), namespaces),
        host + "_" + Long.toHexString(ThreadLocalRandom.current().nextLong()),
        atLeast("--lease-duration", lease, 3),
        atLeast("--watch-timeout", watchTimeout, 2));
  }

  private static Duration atLeast(String flag, Duration given, int seconds) {
    if (given.toSeconds() < seconds) {
      throw new CliException(flag + ": that is too short to work; use " + seconds + "s or more");
    }
    return given;
  }

  static int checkPort(String flag, int port) {
    if (port < 1 || port > 65_535) {
      throw new CliException(flag + ": " + port + " is no port; use 1 to 65535");
    }
    return port;
  }

  /** An empty variable counts as unset, since OLM and the downward API leave them so. */
  static final class FromEnvironment implements IDefaultValueProvider {
    @Override
    public @Nullable String defaultValue(ArgSpec argument) {
      if (!(argument instanceof OptionSpec option) || option.usageHelp()) {
        return null;
      }
      String name = option.longestName().substring(2).replace('-', '_').toUpperCase(Locale.ROOT);
      String value = System.getenv("ZONESTACK_" + name);
      return value == null || value.isBlank() ? null : value;
    }
  }
}
