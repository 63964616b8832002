package io.zonestack.cli;

import io.zonestack.cli.inspect.Target;
import io.zonestack.plan.BadInputException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Checks the values of flags that several commands have. */
final class FlagValues {
  private FlagValues() {}

  static void checkImage(String flag, String image) {
    if (!image.matches("\\w[-\\w.:/@]{0,511}")) {
      throw new BadInputException(
          flag + ": \"" + image + "\" is no image; write it like registry.example.com/zonestack:1");
    }
  }

  static String checkNamespace(String flag, String name) {
    if (!Target.isNamespace(name)) {
      throw new BadInputException(
          "%s: \"%s\" is no namespace's name; use up to 63 lower-case letters, digits and dashes"
              .formatted(flag, name));
    }
    return name;
  }

  /** An empty variable counts as unset, so a dash stands for no namespace. */
  static Set<String> tokenReviewNamespaces(List<String> given) {
    return given.stream()
        .map(String::strip)
        .filter(name -> !name.isEmpty() && !name.equals("-"))
        .map(name -> checkNamespace("--token-review-namespaces", name))
        .collect(Collectors.toSet());
  }
}
