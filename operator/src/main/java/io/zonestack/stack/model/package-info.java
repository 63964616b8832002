/** A stack and its objects as they were observed, which the other stack packages share. */
@NullMarked
package io.zonestack.stack.model;

import org.jspecify.annotations.NullMarked;
