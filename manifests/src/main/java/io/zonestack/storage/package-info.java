/**
 * Connects Loki to each kind of object store. This package is internal: it may change in any
 * release.
 */
@NullMarked
package io.zonestack.storage;

import org.jspecify.annotations.NullMarked;
