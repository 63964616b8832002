package io.zonestack.kube.controller;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.filter.FilteringParserDelegate;
import com.fasterxml.jackson.core.filter.TokenFilter;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.zonestack.kube.Json;
import java.io.IOException;
import java.io.InputStream;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads the API server's answers for the SDK, and skips what users write. The SDK's informer holds
 * every resource of a kind and stops at the first that it cannot bind, so one odd spec would
 * otherwise fill the heap or hold up all the others.
 */
final class SdkSerialization extends KubernetesSerialization {
  private static final Set<String> SKIPPED =
      Set.of("spec", "status", "labels", "annotations", "ownerReferences", "managedFields");

  private static final TokenFilter FILTER =
      new TokenFilter() {
        @Override
        public @Nullable TokenFilter includeProperty(String name) {
          return SKIPPED.contains(name) ? null : this;
        }
      };

  SdkSerialization() {
    super(Json.MAPPER, false);
  }

  /** Does nothing, because the shared mapper is configured already. */
  @Override
  protected void configureMapper(ObjectMapper mapper) {}

  @Override
  public <T> T unmarshal(InputStream json, TypeReference<T> type) {
    try (JsonParser parser =
        new FilteringParserDelegate(
            Json.MAPPER.createParser(json),
            FILTER,
            TokenFilter.Inclusion.INCLUDE_ALL_AND_PATH,
            true)) {
      return Json.MAPPER.readValue(parser, type);
    } catch (IOException e) {
      throw KubernetesClientException.launderThrowable(e);
    }
  }
}
