package io.zonestack.cli.kubeconfig;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.zonestack.plan.BadInputException;
import io.zonestack.plan.Documents;
import io.zonestack.plan.Text;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files that kubectl would read. The first that has a name, or a current context, wins. */
record KubeconfigFiles(List<Entry> files) {
  static KubeconfigFiles read(@Nullable Path explicit, Map<String, String> environment) {
    if (explicit != null && (Files.isDirectory(explicit) || !Files.isReadable(explicit))) {
      throw new BadInputException("--kubeconfig: " + explicit + " is no readable file");
    }
    List<Path> paths = explicit == null ? defaultPaths(environment) : List.of(explicit);
    return new KubeconfigFiles(paths.stream().flatMap(path -> parse(path).stream()).toList());
  }

  private static List<Path> defaultPaths(Map<String, String> environment) {
    String list = environment.getOrDefault("KUBECONFIG", "");
    try {
      if (list.isEmpty()) {
        Path own = Path.of(environment.getOrDefault("HOME", ""), ".kube", "config");
        return Files.exists(own) ? List.of(own) : List.of();
      }
      // Keep a file that we cannot look for, so that reading it fails. Skipping it could select
      // another file's cluster.
      return Stream.of(list.split(File.pathSeparator))
          .filter(name -> !name.isEmpty())
          .map(Path::of)
          .filter(path -> !Files.notExists(path))
          .toList();
    } catch (InvalidPathException e) {
      throw new BadInputException(
          "KUBECONFIG or HOME is no file name here; correct it, or set LC_ALL to a UTF-8 locale");
    }
  }

  /** Like kubectl, this reads only a file's first document. */
  private static Optional<Entry> parse(Path path) {
    List<ObjectNode> documents;
    try (InputStream in = Files.newInputStream(path)) {
      documents = Documents.read(in, "");
    } catch (IOException e) {
      throw new BadInputException(
          "kubeconfig " + path + ": cannot be read; check its permissions, or set KUBECONFIG");
    } catch (BadInputException e) {
      // Keep only the line's number, because the parser's message may quote a credential.
      String problem =
          String.valueOf(e.getMessage())
              .replaceFirst(
                  "(?s)^(:[0-9]+): .*",
                  "$1: is no valid kubeconfig; correct the syntax, a repeated key or the encoding");
      throw new BadInputException("kubeconfig " + path + problem);
    }
    return documents.stream().findFirst().map(document -> new Entry(path, "", document));
  }

  Optional<Entry> currentContext() {
    return files.stream().map(file -> file.get("current-context")).filter(Entry::isSet).findFirst();
  }

  /** Returns the context, cluster or user that a field names, or refuses that field. */
  Entry follow(String kind, Entry name) {
    String problem = "there is no " + kind + " " + Text.quote(name.text());
    return find(kind, name.text())
        .orElseThrow(() -> name.refuse(problem + "; see `kubectl config get-" + kind + "s`"));
  }

  Optional<Entry> find(String kind, String name) {
    for (Entry file : files) {
      Entry list = file.get(kind + "s");
      List<Entry> found =
          list.items().stream().filter(item -> item.get("name").text().equals(name)).toList();
      if (found.size() > 1) {
        throw list.refuse("has the name " + Text.quote(name) + " twice; remove one");
      }
      if (found.size() == 1) {
        String field = kind + "s[" + name + "]";
        return Optional.of(new Entry(file.file(), field, found.get(0).value().path(kind)));
      }
    }
    return Optional.empty();
  }
}
