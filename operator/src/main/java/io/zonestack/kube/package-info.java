/** Clients, keys and Events for talking to Kubernetes. It imports neither of its subpackages. */
@NullMarked
package io.zonestack.kube;

import org.jspecify.annotations.NullMarked;
