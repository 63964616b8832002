package io.zonestack.cli.kubeconfig;

import com.fasterxml.jackson.databind.JsonNode;
import io.zonestack.plan.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A value in a kubeconfig, such as a user or one of its fields. A refusal names the file and the
 * field, and never quotes the value, which may be a credential.
 */
record Entry(Path file, String field, JsonNode value) {
  Entry get(String key) {
    if (isSet() && !value.isObject()) {
      throw refuse("is no mapping; check it with `kubectl config view`");
    }
    return new Entry(file, field.isEmpty() ? key : field + "." + key, value.path(key));
  }

  /** As in kubectl, null and the empty text count as not set. */
  boolean isSet() {
    return !value.isMissingNode() && !value.isNull() && !"".equals(value.textValue());
  }

  /** Returns the text, which is empty if the field is not set. */
  String text() {
    if (isSet() && !value.isTextual()) {
      throw refuse("is no text; put it in quotes");
    }
    return value.asText("");
  }

  /** Returns text for a header. Java would send other characters as {@code ?}. */
  String headerText() {
    return checkHeader(text());
  }

  String checkHeader(String text) {
    if (!text.chars().allMatch(c -> c >= ' ' && c <= '~')) {
      throw refuse("has a line break or a character beyond ASCII, which cannot be sent; remove it");
    }
    return text;
  }

  boolean isTrue() {
    if (isSet() && !value.isBoolean()) {
      throw refuse("is neither true nor false; write one of them, without quotes");
    }
    return value.asBoolean();
  }

  List<Entry> items() {
    if (isSet() && !value.isArray()) {
      throw refuse("is no list; write it like [a, b]");
    }
    return IntStream.range(0, value.size())
        .mapToObj(i -> new Entry(file, field + "[" + i + "]", value.get(i)))
        .toList();
  }

  /** Returns the file that this field names. A relative name starts at the kubeconfig's folder. */
  Path path() {
    try {
      return file.toAbsolutePath().resolveSibling(text()).normalize();
    } catch (InvalidPathException e) {
      throw refuse("is no file name here; correct it, or set LC_ALL to a UTF-8 locale");
    }
  }

  byte[] readFile() {
    try {
      return Files.readAllBytes(path());
    } catch (IOException e) {
      throw refuse("names no readable file; correct it, or log in again");
    }
  }

  /** Returns the file that {@code key} names, or else what {@code key-data} holds, or no bytes. */
  byte[] fileOrData(String key) {
    Entry data = get(key + "-data");
    if (get(key).isSet()) {
      if (data.isSet()) {
        throw refuse("sets both " + key + " and " + key + "-data; remove one");
      }
      return get(key).readFile();
    }
    try {
      return Base64.getDecoder().decode(data.text().replaceAll("\\s", ""));
    } catch (IllegalArgumentException e) {
      throw data.refuse("is not base64; get a new copy of the kubeconfig");
    }
  }

  BadInputException refuse(String causeAndFix) {
    String message = "kubeconfig " + file + ": " + field + ": " + causeAndFix;
    return new BadInputException(message.replaceAll("\\p{Cc}", " "));
  }

  @Override
  public String toString() {
    return field;
  }
}
