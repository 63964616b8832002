/** The operator process: it wires the controllers together, and serves probes and metrics. */
@NullMarked
package io.zonestack.runtime;

import org.jspecify.annotations.NullMarked;
