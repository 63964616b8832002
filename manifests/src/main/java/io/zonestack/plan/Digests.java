package io.zonestack.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/**
 * Makes digests, which identify content without revealing it.
 *
 * @deprecated This is a helper of zonestack's own, and was public by accident. Use {@link
 *     MessageDigest}.
 */
@Deprecated
public final class Digests {
  private Digests() {}

  /** The SHA-256 of a text, in hexadecimal. */
  public static String of(String text) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java runtime has SHA-256", e);
    }
  }
}
