package io.zonestack.guard.downscale.tracker;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The two calls that the tracker needs of object storage. */
interface Bucket {
  /** The most that is read of an object, in bytes: the size limit of a ConfigMap. */
  int MOST_BYTES = 1 << 20;

  String CONTENT_TYPE = "application/json";

  /** Empty when the object is missing. A missing bucket is a failure. */
  Optional<Blob> get(String name) throws IOException;

  /** Writes the object if it still has {@code version}, or for null if it is still missing. */
  boolean put(String name, String text, @Nullable String version) throws IOException;

  /** An object's text, null when it is over the limit, and its ETag or generation. */
  record Blob(@Nullable String text, String version) {
    static Blob read(InputStream content, String version) throws IOException {
      return of(content.readNBytes(MOST_BYTES + 1), version);
    }

    static Blob of(byte[] bytes, String version) {
      return new Blob(
          bytes.length > MOST_BYTES ? null : new String(bytes, StandardCharsets.UTF_8), version);
    }
  }
}
