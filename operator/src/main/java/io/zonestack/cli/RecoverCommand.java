package io.zonestack.cli;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.zonestack.cli.inspect.Target;
import io.zonestack.cli.inspect.TerminalText;
import io.zonestack.kube.Key;
import io.zonestack.kube.Rest;
import io.zonestack.stack.recovery.Recovery;
import io.zonestack.stack.recovery.RecoveryPlan;
import io.zonestack.validation.Durations;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code zonestack recover}. */
@Command(
    name = "recover",
    description = {
      "Prints the plan for a stack's pods whose node or volume is gone for good, and with --yes carries it out.",
      "Exits with 1 when it must not begin yet. It can be interrupted and run again."
    },
    footer = {
      "  zonestack recover logs -n obs",
      "  zonestack recover logs -n obs --zone eu-1c --yes"
    })
final class RecoverCommand extends Subcommand implements Callable<Integer> {
  @Mixin private ClusterOptions cluster;

  @Parameters(paramLabel = "STACK", description = "A stack's name.")
  private String name;

  @Option(
      names = "--zone",
      paramLabel = "ZONE",
      description = "Recover only this zone. Default: all.")
  private @Nullable String zone;

  @Option(names = "--yes", description = "Delete the plan's claims and pods, with your own rights.")
  private boolean yes;

  @Option(
      names = "--now",
      description =
          "Do not wait until the other ingesters' lines can be queried from the bucket. Queries may miss lines until then.")
  private boolean now;

  private String lastSaid = "";

  @Override
  public Integer call() throws InterruptedException {
    try (KubernetesClient client = cluster.connect()) {
      Target target = Target.named(name, cluster.namespace(), client);
      var recovery = new Recovery(new Rest(client), target.key(), zone);
      RecoveryPlan plan = recovery.plan();
      out().print(describe(target.key(), plan));
      out().flush();
      if (!plan.refusals().isEmpty()) {
        return FAILED;
      }
      if (yes) {
        recovery.carryOut(plan, now || plan.writesDown(), this::say);
      }
      return 0;
    }
  }

  private String describe(Key stack, RecoveryPlan plan) {
    boolean empty = plan.removals().isEmpty();
    var text =
        new TerminalText()
            .row(
                stack,
                !plan.refusals().isEmpty() ? "REFUSED" : empty ? "NOTHING TO RECOVER" : "PLAN")
            .gap();
    for (RecoveryPlan.Removal each : plan.removals()) {
      text.field(
          "Pod",
          each.pod() + (each.zone().isEmpty() ? "" : " in " + each.zone()) + ": " + each.why());
      text.field(
          "Deletes",
          (each.claimUid() == null ? "the pod, and keeps claim " : "the pod, and claim ")
              + each.claim()
              + (each.losesLines()
                  ? "; its ring entry is forgotten unless a new ingester takes it over"
                  : ""));
      text.gap();
    }
    plan.refusals().forEach(refusal -> text.field("Refused", refusal));
    plan.risks().forEach(risk -> text.field("Note", risk));
    if (plan.removals().stream().anyMatch(RecoveryPlan.Removal::losesLines)) {
      text.field(
          "Wait",
          now || plan.writesDown()
              ? (now ? "skipped" : "skipped, as writes fail without these ingesters")
                  + "; queries may miss lines, with no error, until the other ingesters' flush can be queried, which `zonestack status` counts down"
              : "the operator, which must be running, flushes the other ingesters; the claims go once that can be queried, in about "
                  + Durations.format(Duration.ofMinutes(plan.delay().toMinutes() + 1)));
    }
    if (!yes && !empty && plan.refusals().isEmpty()) {
      text.field("Next", "nothing was changed; add --yes to carry this out");
    }
    return text.finish();
  }

  private void say(String line) {
    if (!line.equals(lastSaid)) {
      out().println(line);
      out().flush();
    }
    lastSaid = line;
  }
}
