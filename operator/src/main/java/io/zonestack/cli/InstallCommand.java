package io.zonestack.cli;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.zonestack.cli.StackFilesCommand.ManifestFormat;
import io.zonestack.install.InstallSettings;
import io.zonestack.install.Installation;
import io.zonestack.kube.Json;
import io.zonestack.plan.BadInputException;
import io.zonestack.stack.GatewayAuthorizer;
import java.util.ArrayList;
import java.util.List;
import org.bouncycastle.util.IPAddress;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code zonestack install}: prints the operator's manifests, and talks to no cluster. */
@Command(
    name = "install",
    description = "Prints the manifests that install the operator. It changes nothing itself.",
    footer = {
      "  zonestack install --image IMAGE | kubectl apply --server-side -f -",
      "  zonestack install --crds-only | kubectl apply --server-side -f -",
      "  zonestack install --no-crds | kubectl delete -f -    # stacks keep running"
    })
final class InstallCommand extends Subcommand implements Runnable {

  @Option(names = "--crds-only", description = "Print only the CRDs.")
  private boolean crdsOnly;

  @Option(
      names = "--no-crds",
      description = "Leave out the CRDs, and a namespace chosen with -n. Use it to uninstall.")
  private boolean noCrds;

  @Option(
      names = "--image",
      paramLabel = "IMAGE",
      description = "The operator's image. Default: ${DEFAULT-VALUE}, as built from source.")
  private String image = InstallSettings.DEFAULT_IMAGE;

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NS",
      description = "Where the operator runs. Default: ${DEFAULT-VALUE}.")
  private String namespace = InstallSettings.DEFAULT_NAMESPACE;

  @Option(
      names = "--watch-namespaces",
      paramLabel = "NS",
      split = ",",
      description = "The only namespaces that it serves and has rights in. Default: all.")
  private List<String> watched = new ArrayList<>();

  @Option(
      names = "--token-review-namespaces",
      paramLabel = "NS",
      split = ",",
      defaultValue = GatewayAuthorizer.DEFAULT_NAMESPACES,
      description =
          "Where the gateways of the OpenShift modes are given the right to review tokens; - for nowhere. Default: ${DEFAULT-VALUE}.")
  private List<String> tokenReview;

  @Option(
      names = "--api-server-cidrs",
      paramLabel = "CIDR",
      split = ",",
      description = "Add a NetworkPolicy that lets only these addresses call the webhooks.")
  private List<String> cidrs = new ArrayList<>();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "yaml|json",
      description = "Default: yaml. JSON is one List.")
  private ManifestFormat format = ManifestFormat.YAML;

  @Override
  public void run() {
    if (crdsOnly && noCrds) {
      throw new BadInputException(
          "--crds-only and --no-crds leave nothing to print; pass one of them");
    }
    InstallSettings settings = settings();
    List<? extends HasMetadata> objects =
        crdsOnly
            ? Installation.crds()
            : noCrds ? Installation.withoutCrds(settings) : Installation.objects(settings);
    out().print(format.write(objects.stream().map(Json::tree).toList()));
    if (!crdsOnly && !spec.commandLine().getParseResult().hasMatchedOption("--image")) {
      spec.commandLine()
          .getErr()
          .println(
              "warning: no registry serves the default image, "
                  + image
                  + "; load it into the nodes, or pass --image");
    }
  }

  private InstallSettings settings() {
    FlagValues.checkNamespace("--namespace", namespace);
    watched.forEach(name -> FlagValues.checkNamespace("--watch-namespaces", name));
    FlagValues.checkImage("--image", image);
    for (String cidr : cidrs) {
      if (!cidr.matches(".+/\\d{1,3}") || !IPAddress.isValidWithNetMask(cidr)) {
        throw new BadInputException(
            "--api-server-cidrs: \"" + cidr + "\" is no address range; write it like 10.0.0.0/28");
      }
    }
    return new InstallSettings(
        namespace,
        image,
        watched,
        cidrs,
        List.copyOf(FlagValues.tokenReviewNamespaces(tokenReview)));
  }
}
