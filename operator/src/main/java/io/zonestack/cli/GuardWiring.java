package io.zonestack.cli;

import io.zonestack.admission.Webhooks;
import io.zonestack.guard.Guard;
import io.zonestack.kube.controller.OperatorContext;
import picocli.CommandLine.Option;

/** The flags of {@code run} for rollouts, evictions and downscales, and those features. */
final class GuardWiring {
  @Option(
      names = "--zone-tracker",
      paramLabel = "URL",
      description =
          "Where each zone's last downscale is kept: configmap (the default), configmap://NAME,"
              + " s3://BUCKET[/PREFIX], gs://BUCKET[/PREFIX] or azblob://ACCOUNT/CONTAINER[/PREFIX].")
  private String trackerUrl = Guard.DEFAULT_TRACKER;

  Guard guard(OperatorContext context, Webhooks webhooks) {
    try {
      return new Guard(context, webhooks, trackerUrl);
    } catch (IllegalArgumentException e) {
      throw new CliException("--zone-tracker: " + e.getMessage());
    }
  }
}
