/** Checks a user's kubeconfig, and makes a client for a member's cluster from it. */
@NullMarked
package io.zonestack.autoscale.remote;

import org.jspecify.annotations.NullMarked;
