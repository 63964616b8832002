/** Finds and removes the pods and claims of a stack that are gone for good. */
@NullMarked
package io.zonestack.stack.recovery;

import org.jspecify.annotations.NullMarked;
