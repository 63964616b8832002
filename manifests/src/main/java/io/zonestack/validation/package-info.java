/**
 * Binds a spec to its records, and checks its values. This package is internal: it may change in
 * any release.
 */
@NullMarked
package io.zonestack.validation;

import org.jspecify.annotations.NullMarked;
