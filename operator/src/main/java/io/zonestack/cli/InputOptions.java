package io.zonestack.cli;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The {@code -f} option: a file, or standard input. */
public final class InputOptions {
  /** Turns an open input into a value. The input's name is used in error messages. */
  @FunctionalInterface
  public interface Parser<T> {
    T read(InputStream input, String name) throws IOException;
  }

  @Option(
      names = {"-f", "--filename"},
      paramLabel = "FILE",
      description = "A YAML or JSON file, or - for standard input. May be repeated.")
  private List<String> files = new ArrayList<>();

  public boolean isGiven() {
    return !files.isEmpty();
  }

  /** Reads every file in turn, as with {@code read(Documents::read)}. */
  public <T> List<T> read(Parser<List<T>> parser) {
    if (files.isEmpty()) {
      throw new CliException("no input; pass -f FILE, or -f - for standard input");
    }
    List<T> all = new ArrayList<>();
    for (String file : files) {
      try {
        all.addAll(readOne(file, parser));
      } catch (NoSuchFileException e) {
        throw new CliException("-f: " + file + " does not exist");
      } catch (IOException | InvalidPathException e) {
        throw new CliException("-f: cannot read " + file + ": " + e.getMessage());
      }
    }
    return all;
  }

  private static <T> T readOne(String file, Parser<T> parser) throws IOException {
    if (file.equals("-")) {
      return parser.read(System.in, "standard input");
    }
    if (Files.isDirectory(Path.of(file))) {
      throw new CliException("-f: " + file + " is a directory; name each file with its own -f");
    }
    try (InputStream input = Files.newInputStream(Path.of(file))) {
      return parser.read(input, file);
    }
  }
}
