package io.zonestack.runtime;

import io.zonestack.admission.WebhookSettings;
import io.zonestack.autoscale.remote.AllowedServers;
import io.zonestack.kube.controller.OperatorContext;
import io.zonestack.stack.StackSettings;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/**
 * Everything that the operator is told at its start. All of it has been checked, so that a replica
 * with a mistyped flag never takes the Lease only to exit.
 *
 * @param probes where the probes and metrics listen
 * @param webhooks null if no webhooks are served
 * @param clusterRole the ClusterRole that owns the webhook configurations, or null to look it up
 * @param inCluster whether the operator runs in a pod, behind its Service
 */
public record OperatorSettings(
    OperatorContext.Settings context,
    StackSettings stacks,
    String zoneTrackerUrl,
    AllowedServers memberClusters,
    InetSocketAddress probes,
    @Nullable WebhookSettings webhooks,
    @Nullable String clusterRole,
    boolean inCluster) {}
