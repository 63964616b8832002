package io.zonestack.gateway.request;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.json.DecodeException;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the answers that the gateway itself needs, which Vert.x would read without a limit. */
public final class Bodies {
  private static final int MAX_BYTES = 8 << 20;

  private Bodies() {}

  public static Future<Buffer> read(HttpClientResponse response, Duration timeout) {
    Promise<Buffer> read = Promise.promise();
    Buffer body = Buffer.buffer();
    response
        .exceptionHandler(read::tryFail)
        .endHandler(unused -> read.tryComplete(body))
        .handler(
            chunk -> {
              if (body.length() + chunk.length() > MAX_BYTES) {
                read.tryFail("the answer is larger than 8 MiB");
              } else {
                body.appendBuffer(chunk);
              }
            })
        .resume();
    return read.future().timeout(timeout).onFailure(failure -> response.request().reset());
  }

  /** The parser's own message would quote the answer, which may hold a token. */
  public static JsonObject json(Buffer text) {
    try {
      return new JsonObject(text);
    } catch (DecodeException e) {
      throw new IllegalStateException("the answer is not a JSON object");
    }
  }

  /** A list of text that may be absent. */
  public static List<String> strings(@Nullable JsonArray array) {
    return array == null ? List.of() : array.stream().map(String.class::cast).toList();
  }
}
