/**
 * The benchmark and the fault run of {@code hack/bench}. Both judge the operator from outside, as a
 * process, and share no code with it.
 */
@NullMarked
package io.zonestack.bench;

import org.jspecify.annotations.NullMarked;
