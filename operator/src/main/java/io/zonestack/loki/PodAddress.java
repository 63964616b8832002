package io.zonestack.loki;

import org.jspecify.annotations.Nullable;

/** A pod, its IP address if the API server gives one, and its TLS settings if it has any. */
public record PodAddress(String name, @Nullable String ip, @Nullable PodTls tls) {}
