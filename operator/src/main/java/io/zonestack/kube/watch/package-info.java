/**
 * The operator's list-and-watch cache. Unlike fabric8's informers, it can watch metadata alone,
 * reduces each object before the next is parsed, skips an object that it cannot read, and replaces
 * a stalled watch within a period that the administrator sets.
 */
@NullMarked
package io.zonestack.kube.watch;

import org.jspecify.annotations.NullMarked;
