package io.zonestack.cli;

import static java.util.Objects.requireNonNullElse;

import io.zonestack.admission.WebhookSettings;
import io.zonestack.autoscale.remote.AllowedServers;
import io.zonestack.guard.Guard;
import io.zonestack.kube.Scope;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.plan.BadInputException;
import io.zonestack.plan.Environment;
import io.zonestack.runtime.Logging;
import io.zonestack.runtime.OperatorRuntime;
import io.zonestack.runtime.OperatorSettings;
import io.zonestack.stack.GatewayAuthorizer;
import io.zonestack.stack.StackSettings;
import io.zonestack.topology.AllowedLabels;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IDefaultValueProvider;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;

/** {@code zonestack run}: checks every flag, and only then starts the operator. */
@Command(
    name = "run",
    description = {
      "Runs the operator.",
      "Every flag is also a variable: --http-port is ZONESTACK_HTTP_PORT."
    },
    defaultValueProvider = RunCommand.FromEnvironment.class,
    footer = {
      "  zonestack run --no-webhooks",
      "  zonestack run --webhook-url https://127.0.0.1:9443 --http-port 8081"
    })
final class RunCommand extends Subcommand implements Runnable {
  @Mixin private ClusterOptions cluster;
  @Mixin private WebhookOptions webhooks;

  @Option(
      names = "--zone-tracker",
      paramLabel = "URL",
      description =
          "Where each zone's last downscale is kept: configmap (the default), configmap://NAME,"
              + " s3://BUCKET[/PREFIX], gs://BUCKET[/PREFIX] or azblob://ACCOUNT/CONTAINER[/PREFIX].")
  private String trackerUrl = Guard.DEFAULT_TRACKER;

  @Option(
      names = "--member-clusters",
      paramLabel = "URL",
      split = ",",
      description =
          "The API servers of other clusters that a ZoneAutoscaler's members may live in."
              + " Default: none.")
  private List<String> memberClusters = new ArrayList<>();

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
  private List<String> watched = new ArrayList<>();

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
      names = "--gateway-image",
      paramLabel = "IMAGE",
      description =
          "The image of gateways that name none. Default: that of the operator's own pod.")
  private @Nullable String gatewayImage;

  @Option(
      names = "--token-review-namespaces",
      paramLabel = "NS",
      split = ",",
      defaultValue = GatewayAuthorizer.DEFAULT_NAMESPACES,
      description =
          "Where the gateways of the OpenShift modes are given the right to review tokens, and where stacks may select the rules of other namespaces; - for nowhere. Default: ${DEFAULT-VALUE}.")
  private List<String> tokenReview;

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
      description = "How often each stack's Secrets and CAs are read. Default: ${DEFAULT-VALUE}.")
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
  public void run() {
    Logging.configure(logFormat, logLevel);
    OperatorSettings settings = settings();
    checkCanListen(settings);
    new OperatorRuntime(cluster.connect(), settings).run();
  }

  private OperatorSettings settings() {
    boolean inCluster = cluster.isInCluster();
    InetAddress address =
        requireNonNullElse(
            listen,
            inCluster ? new InetSocketAddress(0).getAddress() : InetAddress.getLoopbackAddress());
    if (clusterRole != null && !clusterRole.matches("(?!\\.\\.?$)[^/%]+")) {
      throw new BadInputException(
          "--cluster-role: \"" + clusterRole + "\" is no ClusterRole's name");
    }
    return new OperatorSettings(
        contextSettings(),
        stackSettings(),
        checkedTrackerUrl(),
        allowedServers(),
        new InetSocketAddress(address, checkPort("--http-port", httpPort)),
        webhooks.settings(cluster, address),
        clusterRole,
        inCluster);
  }

  private StackSettings stackSettings() {
    if (gatewayImage != null) {
      FlagValues.checkImage("--gateway-image", gatewayImage);
    }
    return new StackSettings(
        lokiImage == null || lokiImage.isBlank() ? Environment.DEFAULT_IMAGE : lokiImage,
        new AllowedLabels(allowedLabels.stream().map(String::strip).toList()),
        atLeast("--secret-poll-interval", secretPoll, 1),
        gatewayImage,
        System.getenv("POD_NAME"),
        FlagValues.tokenReviewNamespaces(tokenReview));
  }

  private String checkedTrackerUrl() {
    try {
      Guard.checkTrackerUrl(trackerUrl);
      return trackerUrl;
    } catch (IllegalArgumentException e) {
      throw new BadInputException("--zone-tracker: " + e.getMessage());
    }
  }

  private AllowedServers allowedServers() {
    try {
      return AllowedServers.of(memberClusters);
    } catch (IllegalArgumentException e) {
      throw new BadInputException("--member-clusters: " + e.getMessage());
    }
  }

  /** Tries both ports now, because the servers start only after the election has begun. */
  private static void checkCanListen(OperatorSettings settings) {
    tryPort("--http-port", settings.probes());
    WebhookSettings served = settings.webhooks();
    if (served != null) {
      // Vert.x would share one port between both servers, and report no error.
      if (served.listen().equals(settings.probes())) {
        throw new BadInputException(
            "--webhook-port: --http-port has the same port; choose another");
      }
      tryPort("--webhook-port", served.listen());
    }
  }

  private static void tryPort(String flag, InetSocketAddress address) {
    try (ServerSocket socket = new ServerSocket()) {
      socket.bind(address);
    } catch (IOException e) {
      throw new BadInputException(
          "cannot listen on " + address + " (" + e.getMessage() + "); choose another " + flag);
    }
  }

  private OperatorContext.Settings contextSettings() {
    Set<String> namespaces =
        watched.stream()
            .map(String::strip)
            .filter(name -> !name.isEmpty())
            .map(name -> FlagValues.checkNamespace("--watch-namespaces", name))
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
      throw new BadInputException(
          flag + ": that is too short to work; use " + seconds + "s or more");
    }
    return given;
  }

  static int checkPort(String flag, int port) {
    if (port < 1 || port > 65_535) {
      throw new BadInputException(flag + ": " + port + " is no port; use 1 to 65535");
    }
    return port;
  }

  /**
   * Takes a flag's default from its variable. An empty variable counts as unset, because OLM and
   * the downward API write an absent value that way.
   */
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
