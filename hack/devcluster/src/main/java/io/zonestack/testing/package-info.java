/** Runs the built operator as a process on a dev cluster, for tests and for the benchmark. */
@NullMarked
package io.zonestack.testing;

import org.jspecify.annotations.NullMarked;
