package io.zonestack.kube.controller;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.zonestack.kube.Key;
import io.zonestack.kube.Kind;
import io.zonestack.kube.ListSelector;
import io.zonestack.kube.Rest;
import io.zonestack.kube.Threads;
import io.zonestack.kube.watch.Cache;
import io.zonestack.kube.watch.Trim;
import io.zonestack.kube.watch.Watches;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Holds or waits for the operator's Lease. A standby watches the Lease, so it takes over as soon as
 * the leader lets go. Expiry is judged on each replica's own monotonic clock, and a leader's term
 * ends well before a standby may claim it, even if the leader was frozen in between.
 */
public final class LeaderElection implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LeaderElection.class);
  private static final DateTimeFormatter MICROS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'").withZone(ZoneOffset.UTC);

  private final Rest rest;
  private final Key key;
  private final String identity;
  private final Duration lease;
  private final Clock clock;
  private final Cache<ObjectNode> seen;
  private final Thread thread = Threads.named("leadership").newThread(this::run);
  private final Semaphore wake = new Semaphore(0);
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
  private volatile @Nullable ObjectNode held;
  private volatile long termEnds;
  private volatile long lastChange = System.nanoTime();
  private volatile boolean everSeen;
  private volatile boolean closed;

  public LeaderElection(
      Rest rest, Watches watches, Key key, String identity, Duration lease, Clock clock) {
    this.rest = rest.within(lease.dividedBy(3));
    this.key = key;
    this.identity = identity;
    this.lease = lease;
    this.clock = clock;
    this.seen =
        watches.open(
            ListSelector.of(Kind.LEASE).in(key.namespace()).named(key.name()), Trim::metadata);
    seen.onChange(
        (changed, before, after) -> {
          lastChange = System.nanoTime();
          everSeen = true;
          if (after == null || !holder(after).equals(identity)) {
            wake.release();
          }
        });
    var unused = seen.synced().thenRun(wake::release);
  }

  public void start() {
    thread.start();
  }

  public boolean isLeader() {
    return held != null && !closed && System.nanoTime() - termEnds < 0;
  }

  /** Runs the listener after each renewal and each loss. It must not block. */
  public void onChange(Runnable listener) {
    listeners.add(listener);
  }

  /** Stops acting, then frees the Lease for a standby. */
  @Override
  public void close() {
    closed = true;
    wake.release();
    try {
      thread.join(lease.toMillis());
      Optional<ObjectNode> live = held == null ? Optional.empty() : rest.get(Kind.LEASE, key);
      if (live.isPresent() && holder(live.get()).equals(identity)) {
        live.get().withObjectProperty("spec").remove("holderIdentity");
        rest.update(Kind.LEASE, live.get());
      }
    } catch (KubernetesClientException e) {
      LOG.warn("Could not free the Lease {}; it will expire: {}", key, Rest.messageOf(e));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void run() {
    boolean led = false;
    String complaint = "";
    while (!closed) {
      try {
        step();
        complaint = "";
      } catch (RuntimeException e) {
        if (!complaint.equals(Rest.messageOf(e))) {
          complaint = Rest.messageOf(e);
          LOG.warn("Cannot write the Lease {}: {}", key, complaint);
        }
      }
      if (led != isLeader() && !closed) {
        led = !led;
        LOG.info(led ? "Leading as {}" : "No longer leading as {}", identity);
      }
      listeners.forEach(Runnable::run);
      try {
        if (wake.tryAcquire(lease.toMillis() / (led ? 5 : 15), TimeUnit.MILLISECONDS)) {
          wake.drainPermits();
        }
      } catch (InterruptedException e) {
        return;
      }
    }
  }

  private void step() {
    ObjectNode current = held;
    if (current == null) {
      current = seen.get(key).orElse(null);
      if (!seen.isSynced() || !mayClaim(current)) {
        return;
      }
    }
    try {
      claim(current);
    } catch (KubernetesClientException e) {
      if (e.getCode() != 409 && (e.getCode() != 404 || current == null)) {
        throw e;
      }
      // A write of ours may have landed without its answer reaching us.
      ObjectNode live = rest.get(Kind.LEASE, key).orElse(null);
      if (live == null ? held != null : holder(live).equals(identity)) {
        claim(live);
      } else {
        held = null;
      }
    }
  }

  private boolean mayClaim(@Nullable ObjectNode current) {
    long unchangedFor = System.nanoTime() - lastChange;
    if (current == null) {
      // The holder of a deleted Lease may not have noticed yet.
      return !everSeen || unchangedFor > lease.toNanos();
    }
    long seconds = current.path("spec").path("leaseDurationSeconds").asLong(lease.toSeconds());
    return holder(current).isEmpty()
        || holder(current).equals(identity)
        || unchangedFor > TimeUnit.SECONDS.toNanos(seconds);
  }

  private void claim(@Nullable ObjectNode current) {
    long began = System.nanoTime();
    String now = MICROS.format(clock.instant());
    ObjectNode next = current == null ? Kind.LEASE.skeleton(key) : current.deepCopy();
    ObjectNode spec = next.withObjectProperty("spec");
    if (!holder(next).equals(identity)) {
      spec.put("holderIdentity", identity)
          .put("acquireTime", now)
          .put("leaseTransitions", spec.path("leaseTransitions").asInt(-1) + 1);
    }
    spec.put("renewTime", now).put("leaseDurationSeconds", lease.toSeconds());
    ObjectNode written =
        current == null ? rest.create(Kind.LEASE, next) : rest.update(Kind.LEASE, next);
    termEnds = began + lease.toNanos() * 2 / 3;
    held = written;
  }

  private static String holder(JsonNode object) {
    return object.path("spec").path("holderIdentity").asText("");
  }
}
