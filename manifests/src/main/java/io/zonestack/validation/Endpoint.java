package io.zonestack.validation;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The server of an HTTP URL. */
public record Endpoint(boolean tls, String host, int port) {
  private static final int LONGEST = 2048;
  private static final Pattern URL =
      Pattern.compile(
          "(https?)://([a-zA-Z0-9][a-zA-Z0-9.-]*|\\[[0-9a-fA-F:.]+])(?::([0-9]{1,5}))?"
              + "([/?][-\\w.~:/?@!$&'()*+,;=%]*)?");

  /** Empty unless the text is an http or https URL with no user and no fragment. */
  public static Optional<Endpoint> of(String url) {
    Matcher parts = URL.matcher(url);
    if (url.length() > LONGEST || !parts.matches() || !isUri(url)) {
      return Optional.empty();
    }
    boolean tls = parts.group(1).equals("https");
    int byScheme = tls ? 443 : 80;
    int port = parts.group(3) == null ? byScheme : Integer.parseInt(parts.group(3));
    return port < 1 || port > 65535
        ? Optional.empty()
        : Optional.of(new Endpoint(tls, parts.group(2).toLowerCase(Locale.ROOT), port));
  }

  /** Finds what the pattern lets through, such as a % with no digits after it. */
  private static boolean isUri(String url) {
    try {
      return new URI(url).isAbsolute();
    } catch (URISyntaxException e) {
      return false;
    }
  }
}
