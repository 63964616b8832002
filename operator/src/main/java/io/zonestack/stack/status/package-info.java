/** Builds a stack's status and the gauges of its conditions. */
@NullMarked
package io.zonestack.stack.status;

import org.jspecify.annotations.NullMarked;
