package io.zonestack.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.plan.BadInputException;
import io.zonestack.plan.Documents;
import java.io.File;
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
final class InputOptions {
  @Option(
      names = {"-f", "--filename"},
      paramLabel = "FILE",
      description = "A YAML or JSON file, or - for standard input. May be repeated.")
  private List<String> files = new ArrayList<>();

  boolean isGiven() {
    return !files.isEmpty();
  }

  /** Returns the objects of every file, in turn. */
  List<ObjectNode> read() {
    if (files.isEmpty()) {
      throw new BadInputException("no input; pass -f FILE, or -f - for standard input");
    }
    return files.stream().flatMap(file -> read(file).stream()).toList();
  }

  private static List<ObjectNode> read(String file) {
    if (file.equals("-")) {
      return Documents.read(System.in, "standard input");
    }
    if (new File(file).isDirectory()) {
      throw new BadInputException(
          "-f: " + file + " is a directory; name each file with its own -f");
    }
    try (InputStream input = Files.newInputStream(Path.of(file))) {
      return Documents.read(input, file);
    } catch (NoSuchFileException e) {
      throw new BadInputException("-f: " + file + " does not exist");
    } catch (IOException | InvalidPathException e) {
      throw new BadInputException("-f: cannot read " + file + ": " + e.getMessage());
    }
  }
}
