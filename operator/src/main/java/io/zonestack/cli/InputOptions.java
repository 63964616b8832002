package io.zonestack.cli;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import picocli.CommandLine.Option;

/** The {@code -f} option: a file, or standard input. */
final class InputOptions {
  @Option(
      names = {"-f", "--filename"},
      paramLabel = "FILE",
      description = "A YAML or JSON file, or - for standard input. May be repeated.")
  private List<String> files = new ArrayList<>();

  boolean isGiven() {
    return !files.isEmpty();
  }

  /** Reads every file in turn. The parser gets each one's name, for its error messages. */
  <T> List<T> read(BiFunction<InputStream, String, List<T>> parser) {
    if (files.isEmpty()) {
      throw new CliException("no input; pass -f FILE, or -f - for standard input");
    }
    List<T> all = new ArrayList<>();
    for (String file : files) {
      try {
        all.addAll(
            file.equals("-") ? parser.apply(System.in, "standard input") : readFile(file, parser));
      } catch (NoSuchFileException e) {
        throw new CliException("-f: " + file + " does not exist");
      } catch (IOException | InvalidPathException e) {
        throw new CliException("-f: cannot read " + file + ": " + e.getMessage());
      }
    }
    return all;
  }

  private static <T> T readFile(String file, BiFunction<InputStream, String, T> parser)
      throws IOException {
    if (Files.isDirectory(Path.of(file))) {
      throw new CliException("-f: " + file + " is a directory; name each file with its own -f");
    }
    try (InputStream input = Files.newInputStream(Path.of(file))) {
      return parser.apply(input, file);
    }
  }
}
