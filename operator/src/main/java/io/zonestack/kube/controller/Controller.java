package io.zonestack.kube.controller;

/** One job of the operator. Every replica starts it, but only the leader runs its reconciles. */
public interface Controller extends AutoCloseable {
  /** Opens caches and queues and declares webhooks. It must not wait for the API server. */
  void start();

  /** Called when this replica becomes the leader, which can happen more than once. */
  default void lead() {}

  /** Called when this replica stops leading. The leader client refuses writes by then. */
  default void follow() {}

  /** Frees the controller's own resources. {@link OperatorContext} closes its caches and queues. */
  @Override
  default void close() {}
}
