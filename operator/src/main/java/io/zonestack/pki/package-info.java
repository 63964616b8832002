/** Certificates and keys: issuing them, and reading and writing them as PEM. */
@NullMarked
package io.zonestack.pki;

import org.jspecify.annotations.NullMarked;
