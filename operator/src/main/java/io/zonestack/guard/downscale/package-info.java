/**
 * Lets StatefulSets shrink one zone at a time, with each removed pod prepared first. A webhook
 * guards others' writes, and a controller makes the operator's own.
 */
@NullMarked
package io.zonestack.guard.downscale;

import org.jspecify.annotations.NullMarked;
