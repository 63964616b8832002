package io.zonestack.kube.controller;

/** One job of the operator. Every replica starts it; its leader queues run on the leader alone. */
public interface Controller extends AutoCloseable {
  /** Opens caches and queues and declares webhooks. It must not wait for the API server. */
  void start();

  /** This replica became the leader. That can happen more than once. */
  default void lead() {}

  /** This replica is no longer the leader; its fenced client has stopped writing already. */
  default void follow() {}

  /** Caches and queues that came from {@link OperatorContext} are closed with it, not here. */
  @Override
  default void close() {}
}
