/** The Secrets that a stack owns: its internal certificates, and its gateway's files. */
@NullMarked
package io.zonestack.stack.secrets;

import org.jspecify.annotations.NullMarked;
