/** Compares a stack's rendered objects with the cluster, and writes what differs. */
@NullMarked
package io.zonestack.stack.apply;

import org.jspecify.annotations.NullMarked;
