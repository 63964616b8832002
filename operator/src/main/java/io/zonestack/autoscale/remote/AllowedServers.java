package io.zonestack.autoscale.remote;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** The API servers that an administrator lets members live on. */
public record AllowedServers(Set<String> urls) {
  /**
   * Reads the administrator's list.
   *
   * @throws IllegalArgumentException with a message for the user, when an entry is no server's URL
   */
  public static AllowedServers of(List<String> entries) {
    Set<String> urls = new HashSet<>();
    for (int i = 0; i < entries.size(); i++) {
      Optional<String> url = canonical(entries.get(i).strip());
      if (url.isEmpty() && !entries.get(i).isBlank()) {
        throw new IllegalArgumentException(
            "entry " + (i + 1) + " is not like https://HOST[:PORT][/PATH]");
      }
      url.ifPresent(urls::add);
    }
    return new AllowedServers(Set.copyOf(urls));
  }

  /**
   * Normalises a server's URL. The result is both compared and dialled, so the two cannot differ.
   */
  static Optional<String> canonical(String text) {
    URI uri;
    try {
      uri = new URI(text);
    } catch (URISyntaxException e) {
      return Optional.empty();
    }
    if (!"https".equalsIgnoreCase(uri.getScheme())
        || uri.getHost() == null
        || uri.getRawUserInfo() != null
        || uri.getRawQuery() != null
        || uri.getRawFragment() != null) {
      return Optional.empty();
    }
    String port = uri.getPort() == -1 || uri.getPort() == 443 ? "" : ":" + uri.getPort();
    String path = uri.getRawPath().replaceFirst("/$", "");
    return Optional.of("https://" + uri.getHost().toLowerCase(Locale.ROOT) + port + path);
  }
}
