/** Sends an allowed request to Loki, and its answer back. */
@NullMarked
package io.zonestack.gateway.proxy;

import org.jspecify.annotations.NullMarked;
