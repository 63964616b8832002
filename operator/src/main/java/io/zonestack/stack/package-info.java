/** The ZoneStack reconciler, and the preview that runs the same steps for {@code diff}. */
@NullMarked
package io.zonestack.stack;

import org.jspecify.annotations.NullMarked;
