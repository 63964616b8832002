/**
 * The ZoneAutoscaler controller. In each reconcile, {@code MemberReader} reads the members, {@code
 * ScalingDecision} decides on their shares, and {@code ZoneAutoscalerReconciler} stores the status
 * and then has the writes sent. A {@code MemberClusterWorker} makes the calls to each cluster.
 */
@NullMarked
package io.zonestack.autoscale;

import org.jspecify.annotations.NullMarked;
