/** Pure rules on what a live stack keeps, and on which edits of its spec are refused. */
@NullMarked
package io.zonestack.stack.transition;

import org.jspecify.annotations.NullMarked;
