package io.zonestack.kube.controller;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseBuilder;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseSpec;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseSpecBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.api.Keys;
import io.zonestack.kube.Clients;
import io.zonestack.kube.Json;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.ListSelector;
import io.zonestack.kube.MonotonicClock;
import io.zonestack.kube.Rest;
import io.zonestack.kube.Threads;
import io.zonestack.kube.controller.OperatorContext.Settings;
import io.zonestack.kube.watch.Cache;
import io.zonestack.kube.watch.Watches;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Elects one replica as the leader, through a Lease. It stands in for fabric8's elector, which
 * compares the wall clocks of different hosts and cannot fence a former leader's writes.
 *
 * <p>Each replica judges time on its own monotonic clock. With a lease of 15 s, the leader's term
 * ends 10 s after it began its last successful renewal, and a standby takes the Lease once it has
 * seen no change for 15 s. So a leader that was frozen or cut off stops writing before the next one
 * starts. A standby watches the Lease, and takes over at once when the leader releases it.
 */
public final class LeaderElection implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LeaderElection.class);

  /**
   * What the watch last showed, and when. One record, so that neither is read without the other.
   */
  private record LastChange(@Nullable Lease lease, long nanoTime) {}

  private final KubernetesClient client;
  private final Key key;
  private final String identity;
  private final Duration duration;
  private final Clock clock;
  private final MonotonicClock monotonic;
  private final Cache<Lease> watched;
  private final Thread thread = Threads.named("leadership").newThread(this::run);
  private final Semaphore wake = new Semaphore(0);
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();

  /** The Lease as this replica last wrote it, or null while it is a standby. */
  private volatile @Nullable Lease held;

  private volatile long termEnds;
  private volatile @Nullable LastChange lastChange;
  private volatile boolean closed;

  LeaderElection(
      KubernetesClient client,
      Watches watches,
      Settings settings,
      Clock clock,
      MonotonicClock monotonic) {
    this.key = new Key(settings.scope().home(), Keys.MANAGER);
    this.identity = settings.identity();
    this.duration = settings.lease();
    // A call that hangs must leave time for another renewal within the term.
    this.client = Clients.within(client, duration.dividedBy(3));
    this.clock = clock;
    this.monotonic = monotonic;
    // The Lease is cached whole, because a takeover writes it back.
    this.watched =
        watches.open(
            ListSelector.of(Kind.LEASE).in(key.namespace()).named(key.name()),
            lease -> Json.as(lease, Lease.class));
    watched.onChange(
        (changed, before, after) -> {
          lastChange = new LastChange(after, monotonic.nanoTime());
          if (after == null || !isOurs(after)) {
            wake.release();
          }
        });
    var unused = watched.synced().thenRun(wake::release);
  }

  public void start() {
    thread.start();
  }

  public boolean isLeader() {
    return held != null && !closed && monotonic.nanoTime() - termEnds < 0;
  }

  /** Adds a listener that runs after each attempt to take or renew the Lease. It must not block. */
  public void onChange(Runnable listener) {
    listeners.add(listener);
  }

  /** Ends the term, and then releases the Lease so that a standby can take it at once. */
  @Override
  public void close() {
    closed = true;
    wake.release();
    try {
      thread.join(duration.toMillis());
      Lease live = held == null ? null : read();
      if (live != null && isOurs(live)) {
        live.getSpec().setHolderIdentity(null);
        client.resource(live).update();
      }
    } catch (KubernetesClientException e) {
      LOG.warn("Could not free the Lease {}; it will expire: {}", key, Rest.messageOf(e));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void run() {
    boolean leading = false;
    String lastWarning = "";
    while (!closed) {
      try {
        acquireOrRenew();
        lastWarning = "";
      } catch (RuntimeException e) {
        if (!lastWarning.equals(Rest.messageOf(e))) {
          lastWarning = Rest.messageOf(e);
          LOG.warn("Cannot write the Lease {}: {}", key, lastWarning);
        }
      }
      if (leading != isLeader() && !closed) {
        leading = !leading;
        LOG.info(leading ? "Leading as {}" : "No longer leading as {}", identity);
      }
      listeners.forEach(Runnable::run);
      try {
        if (wake.tryAcquire(duration.toMillis() / (leading ? 5 : 15), TimeUnit.MILLISECONDS)) {
          wake.drainPermits();
        }
      } catch (InterruptedException e) {
        return;
      }
    }
  }

  /** Renews the Lease if this replica holds it, or takes it if it is free. */
  void acquireOrRenew() {
    Lease current = held;
    if (current == null) {
      LastChange seen = lastChange;
      if (!watched.isSynced() || (seen != null && !mayAcquire(seen))) {
        return;
      }
      current = seen == null ? null : seen.lease();
    }
    try {
      write(current);
    } catch (KubernetesClientException e) {
      if (e.getCode() != 409 && (e.getCode() != 404 || current == null)) {
        throw e;
      }
      // The Lease is not as we knew it. It is still ours if it was deleted while we held it, or if
      // an earlier write of ours was stored but its answer got lost.
      Lease live = read();
      if (live == null ? held != null : isOurs(live)) {
        write(live);
      } else {
        held = null;
      }
    }
  }

  private boolean mayAcquire(LastChange seen) {
    Lease current = seen.lease();
    long unchangedFor = monotonic.nanoTime() - seen.nanoTime();
    if (current == null) {
      // The holder of a deleted Lease may not have noticed yet, so wait out its term.
      return unchangedFor > duration.toNanos();
    }
    Integer seconds = spec(current).getLeaseDurationSeconds();
    Duration expiry = seconds == null ? duration : Duration.ofSeconds(seconds);
    return holder(current).isEmpty() || isOurs(current) || unchangedFor > expiry.toNanos();
  }

  /** Writes this replica in as the holder. It conflicts unless {@code current} is up to date. */
  private void write(@Nullable Lease current) {
    long began = monotonic.nanoTime();
    ZonedDateTime now = clock.instant().atZone(ZoneOffset.UTC);
    int seconds = (int) duration.toSeconds();
    LeaseSpec spec = current == null ? new LeaseSpec() : spec(current);
    LeaseSpecBuilder renewed = spec.edit().withRenewTime(now).withLeaseDurationSeconds(seconds);
    if (!identity.equals(spec.getHolderIdentity())) {
      int transitions = requireNonNullElse(spec.getLeaseTransitions(), -1) + 1;
      renewed.withHolderIdentity(identity).withAcquireTime(now).withLeaseTransitions(transitions);
    }
    ObjectMeta metadata = current == null ? key.metadata() : current.getMetadata();
    Lease next = new LeaseBuilder().withMetadata(metadata).withSpec(renewed.build()).build();
    Lease written =
        current == null ? client.resource(next).create() : client.resource(next).update();
    termEnds = began + duration.toNanos() * 2 / 3;
    held = written;
  }

  private @Nullable Lease read() {
    return client.leases().inNamespace(key.namespace()).withName(key.name()).get();
  }

  private boolean isOurs(Lease lease) {
    return holder(lease).equals(identity);
  }

  private static String holder(Lease lease) {
    return requireNonNullElse(spec(lease).getHolderIdentity(), "");
  }

  private static LeaseSpec spec(Lease lease) {
    return requireNonNullElseGet(lease.getSpec(), LeaseSpec::new);
  }
}
