package io.zonestack.cli.inspect;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.health.Verdict;
import io.zonestack.kube.Rest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The cluster and the clock, as a {@link ReadinessWaiter} sees them. */
final class LiveVerdictSource implements ReadinessWaiter.VerdictSource {
  private final Observer observer;
  private final Map<Target, Observer.Look> latest = new HashMap<>();
  private final long start = System.nanoTime();

  LiveVerdictSource(Observer observer) {
    this.observer = observer;
  }

  @Override
  public Verdict look(Target target) {
    Observer.Look look = observer.look(target);
    latest.put(target, look);
    return look.verdict();
  }

  @Override
  public List<String> details(Target target) {
    Observer.Look look = latest.get(target);
    List<String> details = new ArrayList<>();
    if (look != null) {
      try {
        observer
            .lastWarning(target.key().namespace(), look)
            .ifPresent(event -> details.add("Event: " + event));
      } catch (KubernetesClientException e) {
        details.add("Events cannot be read: " + Rest.messageOf(e));
      }
      Advice.on(look.verdict(), target.kind().apiVersion().startsWith("zonestack.io/"))
          .ifPresent(next -> details.add("Next: " + next));
    }
    return details;
  }

  @Override
  public Duration elapsed() {
    return Duration.ofNanos(System.nanoTime() - start);
  }

  @Override
  public void pause(Duration duration) throws InterruptedException {
    Thread.sleep(duration.toMillis() + 1);
  }
}
