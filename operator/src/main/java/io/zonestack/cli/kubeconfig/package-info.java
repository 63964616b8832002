/**
 * Finds the cluster and the user that kubectl would, and connects as that user. fabric8's own
 * reader is not used: it skips what it cannot honour, and so goes on as someone else.
 */
@NullMarked
package io.zonestack.cli.kubeconfig;

import org.jspecify.annotations.NullMarked;
