package io.zonestack.gateway.access;

import io.zonestack.gateway.request.LokiRequest;
import io.zonestack.gateway.request.Refusal;
import io.zonestack.logql.LabelMatcher;
import io.zonestack.logql.Scope;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The namespaces that a read asks for. They are only candidates: the matcher that is appended
 * decides what is read, so a wrong guess here can hide lines but never show any.
 *
 * @param labels the labels that hold a line's namespace; a line is readable by any of them
 * @param named the namespaces that the selectors name
 * @param open whether some selector names none, and so asks for all that the caller may read
 */
record Namespaces(List<String> labels, Set<String> named, boolean open) {
  private static final String VIAQ = "kubernetes_namespace_name";
  private static final String OTEL = "k8s_namespace_name";
  private static final List<String> FLOW = List.of("SrcK8S_Namespace", "DstK8S_Namespace");
  private static final Pattern NAME = Pattern.compile("[a-z0-9][a-z0-9-]{0,62}");

  static Namespaces of(LokiRequest request) {
    List<List<LabelMatcher>> selectors = request.selectors();
    List<String> labels =
        request.route().tenant().equals("network") ? FLOW : List.of(label(request, selectors));
    Set<String> named = new TreeSet<>();
    boolean open = selectors.isEmpty();
    for (List<LabelMatcher> selector : selectors) {
      List<String> names =
          selector.stream()
              .filter(matcher -> labels.contains(matcher.name()))
              .flatMap(Namespaces::names)
              .toList();
      named.addAll(names);
      open |= names.isEmpty();
    }
    return new Namespaces(labels, named, open);
  }

  Scope scope(Collection<String> allowed) {
    String any = String.join("|", new TreeSet<>(allowed));
    return new Scope(
        labels.stream().map(label -> LabelMatcher.of(label, "=~", any)).toList(), true);
  }

  /** Any other text, such as a label's value from Loki, must not get into a regular expression. */
  static boolean isName(String text) {
    return NAME.matcher(text).matches();
  }

  private static String label(LokiRequest request, List<List<LabelMatcher>> selectors) {
    List<String> used = selectors.stream().flatMap(List::stream).map(LabelMatcher::name).toList();
    if (used.contains(VIAQ) && used.contains(OTEL)) {
      throw new Refusal(400, "a query may use " + VIAQ + " or " + OTEL + "; remove one of them");
    }
    return used.contains(OTEL) || (!used.contains(VIAQ) && request.route().label().equals(OTEL))
        ? OTEL
        : VIAQ;
  }

  /** Grafana writes a choice of several values as (a|b). */
  private static Stream<String> names(LabelMatcher matcher) {
    List<String> names =
        switch (matcher.operator()) {
          case "=" -> List.of(matcher.rawValue());
          case "=~" ->
              List.of(matcher.rawValue().replaceFirst("^\\((.*)\\)$", "$1").split("\\|", -1));
          default -> List.of();
        };
    return names.stream().allMatch(Namespaces::isName) ? names.stream() : Stream.of();
  }
}
