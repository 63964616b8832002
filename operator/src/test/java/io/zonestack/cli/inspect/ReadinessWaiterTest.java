package io.zonestack.cli.inspect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.health.Verdict;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.junit.jupiter.api.Test;

/** The waiter's timing, on a clock that moves only when the waiter pauses. */
class ReadinessWaiterTest {
  private static final Target WEB = new Target(Kind.DEPLOYMENT, new Key("ns", "web"));
  private static final Verdict READY = Verdict.succeeded("Ready", "1/1");
  private static final Verdict SLOW = Verdict.waiting("Starting", "0/1");
  private static final Verdict BROKEN = Verdict.failed("CrashLoopBackOff", "it crashes");

  private final StringWriter out = new StringWriter();
  private Duration now = Duration.ZERO;
  private boolean terminal;

  @Test
  void aZeroTimeoutStillLooksOnce() throws Exception {
    assertThat(await(Duration.ZERO, second -> READY).end())
        .isEqualTo(ReadinessWaiter.End.SUCCEEDED);
    assertThat(await(Duration.ZERO, second -> BROKEN).end()).isEqualTo(ReadinessWaiter.End.FAILED);
    assertThat(await(Duration.ZERO, second -> SLOW).end()).isEqualTo(ReadinessWaiter.End.TIMED_OUT);
  }

  @Test
  void aKindHasItsOwnTimeoutAndTheReportSaysWhy() throws Exception {
    assertThat(await(null, second -> SLOW).report())
        .isEqualTo(
            "TIMED OUT after 7m: 0 of 1 ready\nDeployment ns/web waiting (Starting): 0/1\n  Event: detail");
  }

  @Test
  void aDeploymentsOwnDeadlineEndsTheWaitUnlessATimeoutIsGiven() throws Exception {
    Verdict stalled = Verdict.waiting(Verdict.DEADLINE_EXCEEDED, "0/1");
    assertThat(await(null, second -> second < 5 ? stalled : READY).end())
        .isEqualTo(ReadinessWaiter.End.TIMED_OUT);
    assertThat(await(Duration.ofMinutes(1), second -> second < 5 ? stalled : READY).end())
        .isEqualTo(ReadinessWaiter.End.SUCCEEDED);
  }

  @Test
  void aFailureEndsTheWaitSoonButAMomentaryOneDoesNot() throws Exception {
    assertThat(await(null, second -> second < 1 ? BROKEN : READY).end())
        .isEqualTo(ReadinessWaiter.End.SUCCEEDED);
    assertThat(await(null, second -> BROKEN).report()).startsWith("FAILED after 2s");
  }

  @Test
  void anOutageIsRiddenOutUntilTheDeadline() throws Exception {
    LongFunction<Verdict> outage =
        second -> {
          if (second >= 1 && second < 30) {
            throw new KubernetesClientException("refused");
          }
          return second < 1 ? SLOW : READY;
        };
    assertThat(await(null, outage).end()).isEqualTo(ReadinessWaiter.End.SUCCEEDED);
    assertThat(out.toString().lines())
        .containsExactly(
            "[0s] Deployment ns/web waiting (Starting): 0/1",
            "[1s] the API server does not answer; still trying",
            "[30s] Deployment ns/web succeeded (Ready): 1/1");
    assertThatThrownBy(() -> await(Duration.ofSeconds(10), outage)).hasMessage("refused");
    assertThatThrownBy(() -> await(null, second -> outage.apply(1))).hasMessage("refused");
    assertThat(now).isZero();
  }

  @Test
  void aTerminalIsRedrawnAndTakesNoCommandFromAMessage() throws Exception {
    terminal = true;
    await(null, second -> second < 1 ? Verdict.waiting("Odd", "a\033[2J\nb") : READY);
    assertThat(out.toString())
        .contains("0s: 0 of 1 ready", "a [2J b", "\033[2A\033[J")
        .doesNotContain("\033[2J")
        .endsWith("\033[1A\033[J");
  }

  private ReadinessWaiter.Result await(Duration timeout, LongFunction<Verdict> bySecond)
      throws Exception {
    now = Duration.ZERO;
    Function<Target, Observer.Look> observer =
        target -> new Observer.Look(bySecond.apply(now.toSeconds()), () -> Optional.of("detail"));
    var timer =
        new ReadinessWaiter.Timer() {
          @Override
          Duration elapsed() {
            return now;
          }

          @Override
          void pause(Duration duration) {
            now = now.plus(duration);
          }
        };
    return new ReadinessWaiter(
            observer, timer, new Progress(new PrintWriter(out), terminal), timeout)
        .await(List.of(WEB));
  }
}
