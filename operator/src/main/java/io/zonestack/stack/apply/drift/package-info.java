/** Pure functions that tell whether a live object differs from the rendered one, and how. */
@NullMarked
package io.zonestack.stack.apply.drift;

import org.jspecify.annotations.NullMarked;
