package io.zonestack.gateway.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonCreator;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A file that the configuration names, as it was when the configuration was read. So two
 * configurations are equal only if their files are too.
 */
public record FileText(String path, String text) {
  private static final int MAX_BYTES = 1 << 20;

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  static FileText read(String path) {
    try (InputStream in = Files.newInputStream(Path.of(path))) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new BadConfigException("", path + " is larger than the limit of 1 MiB");
      }
      return new FileText(path, new String(bytes, UTF_8));
    } catch (IOException e) {
      throw new BadConfigException(
          "", "cannot read " + path + "; check that it exists and is readable");
    }
  }

  /** The text may be a key or a token, and is left out. */
  @Override
  public String toString() {
    return path;
  }
}
