package io.zonestack.gateway.access;

import java.util.List;
import java.util.Map;

/**
 * Who made a request. Only the API server gives a UID and extra facts, such as a token's scopes.
 */
public record Caller(String name, List<String> groups, String uid, Map<String, Object> extra) {
  Caller(String name, List<String> groups) {
    this(name, groups, "", Map.of());
  }
}
