package io.zonestack.testing;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/**
 * Lets the operators that tests start share their loaded classes, which saves a third of each
 * start. The first operator of a build that stops cleanly leaves the archive for the later ones.
 */
final class ClassArchive {
  private final Path shared;
  private final Path own;

  ClassArchive(Path jar) throws IOException {
    // The JVM ignores an archive of an older jar, so each build needs one of its own.
    shared = jar.resolveSibling("classes-" + Files.getLastModifiedTime(jar).toMillis() + ".jsa");
    own = jar.resolveSibling(UUID.randomUUID() + ".jsa");
  }

  String jvmOption() {
    return Files.exists(shared)
        ? "-XX:SharedArchiveFile=" + shared
        : "-XX:ArchiveClassesAtExit=" + own;
  }

  /** Call this once the operator has exited by itself, when its archive is complete. */
  void share() {
    try {
      if (Files.exists(own)) {
        Files.move(own, shared, ATOMIC_MOVE);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
