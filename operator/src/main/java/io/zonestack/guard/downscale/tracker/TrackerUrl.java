package io.zonestack.guard.downscale.tracker;

import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A checked tracker URL. No error repeats the URL, in case someone put a credential in it.
 *
 * @param name the ConfigMap, bucket or storage account
 * @param container Azure's container; empty elsewhere
 * @param prefix what precedes a namespace in an object's name; empty, or ending in a slash
 */
record TrackerUrl(
    Scheme scheme,
    String name,
    String container,
    String prefix,
    @Nullable URI endpoint,
    @Nullable String region) {
  static final String DEFAULT_CONFIG_MAP = "zonestack-zone-tracker";

  private static final Pattern SEGMENT = Pattern.compile("(?!\\.+$)[-A-Za-z0-9._=]+");
  private static final int LONGEST = 700;

  /** A kind of store, with the form of its URL and the rule for its name. */
  enum Scheme {
    CONFIG_MAP("configmap", "NAME", "[a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?"),
    S3("s3", "BUCKET[/PREFIX]", "[a-z0-9][-a-z0-9.]{1,61}[a-z0-9]"),
    GCS("gs", "BUCKET[/PREFIX]", "[a-z0-9][-a-z0-9._]{1,220}[a-z0-9]"),
    AZURE("azblob", "ACCOUNT/CONTAINER[/PREFIX]", "[a-z0-9]{3,24}");

    private final String word;
    private final String form;
    private final String names;

    Scheme(String word, String form, String names) {
      this.word = word;
      this.form = word + "://" + form;
      this.names = names;
    }

    private List<String> options() {
      return switch (this) {
        case CONFIG_MAP -> List.of();
        case S3 -> List.of("region", "endpoint");
        case GCS, AZURE -> List.of("endpoint");
      };
    }
  }

  static TrackerUrl parse(String text) {
    URI uri =
        uri(text.equals(ZoneTracker.DEFAULT_URL) ? "configmap://" + DEFAULT_CONFIG_MAP : text);
    Scheme scheme =
        Arrays.stream(Scheme.values())
            .filter(known -> known.word.equals(uri.getScheme()))
            .findFirst()
            .orElseThrow(() -> bad("names no known store; use configmap, " + forms()));
    String name = requireNonNullElse(uri.getRawAuthority(), "");
    if (name.contains("@")) {
      throw bad("holds credentials; give them in the environment");
    }
    String rawPath = requireNonNullElse(uri.getRawPath(), "");
    List<String> path = Arrays.stream(rawPath.split("/")).filter(part -> !part.isEmpty()).toList();
    if (!name.matches(scheme.names)
        || uri.getRawFragment() != null
        || (scheme == Scheme.CONFIG_MAP && !path.isEmpty())
        || (scheme == Scheme.AZURE
            && (path.isEmpty() || !path.get(0).matches("[a-z0-9][-a-z0-9]{1,61}[a-z0-9]")))) {
      throw bad("must be " + scheme.form + ", with valid names in lower case");
    }
    if (!path.stream().allMatch(SEGMENT.asMatchPredicate())) {
      throw bad("has a prefix with dots alone, or more than letters, digits and - . _ = /");
    }
    List<String> prefix = scheme == Scheme.AZURE ? path.subList(1, path.size()) : path;
    Map<String, String> options = options(scheme, uri.getRawQuery());
    String endpoint = options.get("endpoint");
    String region = options.get("region");
    if (region != null && !region.matches("[-A-Za-z0-9]+")) {
      throw bad("has a region that is not like eu-central-1");
    }
    return new TrackerUrl(
        scheme,
        name,
        scheme == Scheme.AZURE ? path.get(0) : "",
        prefix.isEmpty() ? "" : String.join("/", prefix) + "/",
        endpoint == null ? null : endpoint(endpoint),
        region);
  }

  /** The URL up to the bucket or container. */
  String root() {
    return scheme.word + "://" + name + (container.isEmpty() ? "" : "/" + container);
  }

  String object(String namespace) {
    return prefix + namespace + ".json";
  }

  static IllegalArgumentException bad(String problem) {
    return new IllegalArgumentException("the zone tracker's URL " + problem);
  }

  private static Map<String, String> options(Scheme scheme, @Nullable String query) {
    Map<String, String> options = new HashMap<>();
    for (String option : query == null ? new String[0] : query.split("&")) {
      String[] pair = option.split("=", 2);
      if (pair.length != 2
          || !scheme.options().contains(pair[0])
          || options.put(pair[0], URLDecoder.decode(pair[1], StandardCharsets.UTF_8)) != null) {
        String known = scheme.options().isEmpty() ? "none" : String.join(", ", scheme.options());
        throw bad("has an unknown or repeated option; " + scheme.word + " takes " + known);
      }
    }
    return options;
  }

  private static URI endpoint(String text) {
    URI uri = uri(text);
    if (!("http".equals(uri.getScheme()) || "https".equals(uri.getScheme()))
        || uri.getHost() == null
        || uri.getRawUserInfo() != null
        || uri.getRawQuery() != null
        || uri.getRawFragment() != null) {
      throw bad("has an endpoint that is not like https://HOST[:PORT][/PATH]");
    }
    return uri;
  }

  private static URI uri(String text) {
    if (text.length() > LONGEST) {
      throw bad("is longer than " + LONGEST + " characters");
    }
    try {
      return new URI(text);
    } catch (URISyntaxException e) {
      throw bad("is malformed (" + e.getReason() + "); use configmap, " + forms());
    }
  }

  private static String forms() {
    return String.join(", ", Arrays.stream(Scheme.values()).map(scheme -> scheme.form).toList());
  }
}
