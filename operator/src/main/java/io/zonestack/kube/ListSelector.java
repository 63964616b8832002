package io.zonestack.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.zonestack.api.Keys;
import java.net.URLEncoder;
import org.jspecify.annotations.Nullable;

/** Selects the objects of one kind for a list or a watch. The API server does the filtering. */
public record ListSelector(
    Kind kind,
    @Nullable String namespace,
    @Nullable String labelSelector,
    @Nullable String fieldSelector,
    boolean onlyMetadata) {

  /** Every object of a kind in the operator's scope. */
  public static ListSelector of(Kind kind) {
    return new ListSelector(kind, null, null, null, false);
  }

  /** The objects of a kind that the operator made. */
  public static ListSelector ours(Kind kind) {
    return of(kind).labelled(Keys.MANAGED_BY + "=" + Keys.MANAGER);
  }

  public ListSelector in(String onlyNamespace) {
    return new ListSelector(kind, onlyNamespace, labelSelector, fieldSelector, onlyMetadata);
  }

  public ListSelector labelled(String selector) {
    return new ListSelector(kind, namespace, selector, fieldSelector, onlyMetadata);
  }

  public ListSelector named(String name) {
    return withFields("metadata.name=" + name);
  }

  public ListSelector withFields(String selector) {
    return new ListSelector(kind, namespace, labelSelector, selector, onlyMetadata);
  }

  /** Asks a watch cache for PartialObjectMetadata, so the server sends no spec and no status. */
  public ListSelector metadataOnly() {
    return new ListSelector(kind, namespace, labelSelector, fieldSelector, true);
  }

  /** The collection's path with its selectors, ready for more {@code name=value} pairs. */
  public String query(String inNamespace) {
    return kind.path(inNamespace)
        + "?"
        + parameter("labelSelector", labelSelector)
        + parameter("fieldSelector", fieldSelector);
  }

  /** Returns {@code name=value&} for a query, or nothing if there is no value. */
  public static String parameter(String name, @Nullable String value) {
    return value == null || value.isEmpty()
        ? ""
        : name + "=" + URLEncoder.encode(value, UTF_8) + "&";
  }
}
