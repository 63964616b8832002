package io.zonestack.guard.downscale.tracker;

import java.io.IOException;
import java.io.InputStream;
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

  /** An object's first bytes, one more than the limit at most, and its ETag or generation. */
  @SuppressWarnings("ArrayRecordComponent") // Blobs are never compared or changed.
  record Blob(byte[] content, String version) {
    static Blob read(InputStream content, String version) throws IOException {
      return new Blob(content.readNBytes(MOST_BYTES + 1), version);
    }
  }
}
