package io.zonestack.kube;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.DeleteOptions;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.utils.Utils;
import io.zonestack.api.Keys;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Calls the API server with JSON trees, over a fabric8 client's connections and credentials. Prefer
 * the client's typed calls, and use this only for what they cannot do:
 *
 * <ul>
 *   <li>apply and compare objects without the fields that the typed model would drop or add;
 *   <li>delete with a UID precondition;
 *   <li>read by a name that a webhook's caller chose, which {@link Kind#path(Key)} escapes;
 *   <li>read and patch objects of any kind, or without loading their model classes;
 *   <li>give one call a deadline of its own, or bound the size of a spec;
 *   <li>stream a list or a watch.
 * </ul>
 *
 * <p>Every failure is a {@link KubernetesClientException}. Its code is the HTTP status, or zero or
 * less if the server did not answer.
 */
public final class Rest {
  private static final String JSON = "application/json";
  private static final String AS_MANAGER = "?fieldManager=" + Keys.MANAGER;

  /** Reads the body of a list or a watch. */
  public interface BodyReader<T> {
    T read(InputStream body) throws IOException;
  }

  private final KubernetesClient client;
  private final Duration timeout;
  private final boolean bounded;

  public Rest(KubernetesClient client) {
    this(client, Clients.DEADLINE, false);
  }

  private Rest(KubernetesClient client, Duration timeout, boolean bounded) {
    this.client = client;
    this.timeout = timeout;
    this.bounded = bounded;
  }

  /** The client underneath, for typed calls. They keep that client's own deadline. */
  public KubernetesClient client() {
    return client;
  }

  /** Returns a copy that gives up on each call after this long, retries included. */
  public Rest within(Duration limit) {
    return new Rest(client, limit, bounded);
  }

  /** The same server, whose answers are read by {@link BoundedSpec}. */
  public Rest bounded() {
    return new Rest(client, timeout, true);
  }

  /** Reads an object. The result is empty only if the server answers 404. */
  public Optional<ObjectNode> get(Kind kind, Key key) {
    return get(kind.path(key));
  }

  public Optional<ObjectNode> get(String path) {
    return unless(404, () -> send(request(path)));
  }

  /**
   * Lists without paging, which suits the objects of one stack or group. Pods and their claims can
   * be many, so each is cut by {@link Unread} as it arrives.
   */
  public List<ObjectNode> list(ListSelector selector) {
    return list(selector, item -> Unread.drop(selector.kind(), item));
  }

  /** Lists without paging, and keeps only what {@code reduce} makes of each object. */
  public <V> List<V> list(ListSelector selector, Function<ObjectNode, V> reduce) {
    String path = selector.query(requireNonNullElse(selector.namespace(), ""));
    List<V> items = new ArrayList<>();
    try {
      readList(path, JSON, item -> items.add(reduce.apply(item)));
    } catch (IOException e) {
      throw failure(request(path).build(), e);
    }
    return items;
  }

  /**
   * Hands over a list's items one by one, without holding the list, and returns its metadata. The
   * items have no managed fields. The headers and the body share the time limit of one call.
   */
  public JsonNode readList(String path, String accept, Consumer<ObjectNode> each)
      throws IOException {
    long began = System.nanoTime();
    // The API server compresses large answers. Inflating them costs less than decrypting them.
    HttpResponse<InputStream> response =
        open(request(path).setHeader("Accept-Encoding", "gzip"), accept);
    Duration left = timeout.minusNanos(System.nanoTime() - began);
    return read(response, left, body -> ListBody.read(body, each));
  }

  public ObjectNode create(Kind kind, ObjectNode object) {
    return write("POST", kind.path(Key.of(object).namespace()) + AS_MANAGER, JSON, object);
  }

  /** Replaces the object; fails with 409 unless its resource version is the current one. */
  public ObjectNode update(Kind kind, ObjectNode object) {
    return write("PUT", kind.path(Key.of(object)) + AS_MANAGER, JSON, object);
  }

  /** Makes a forced server-side apply, which takes over fields that others have changed. */
  public ObjectNode apply(Kind kind, ObjectNode object) {
    return apply(kind, object, "");
  }

  /** Returns what {@link #apply} would store, after the server's defaults and admission. */
  public ObjectNode applyDryRun(Kind kind, ObjectNode object) {
    return apply(kind, object, "&dryRun=All");
  }

  private ObjectNode apply(Kind kind, ObjectNode object, String options) {
    String path = kind.path(Key.of(object)) + AS_MANAGER + "&force=true" + options;
    return write("PATCH", path, "application/apply-patch+yaml", object);
  }

  /** Sends an array as a JSON patch, and an object as a merge patch. */
  public ObjectNode patch(String path, JsonNode patch) {
    String type = patch.isArray() ? "json" : "merge";
    return write("PATCH", path + AS_MANAGER, "application/" + type + "-patch+json", patch);
  }

  /** Deletes the object only if it still has this UID. It is no error if it is gone already. */
  public void delete(Kind kind, Key key, String uid, String propagationPolicy) {
    ObjectNode options = Json.object().put("propagationPolicy", propagationPolicy);
    options.putObject("preconditions").put("uid", uid);
    unless(404, () -> write("DELETE", kind.path(key), JSON, options));
  }

  /** Deletes with these options. It is no error if the object is gone already. */
  public void delete(Kind kind, Key key, DeleteOptions options) {
    unless(404, () -> write("DELETE", kind.path(key), JSON, Json.tree(options)));
  }

  /** Deletes the object only if it is exactly as it was seen; fails with 409 otherwise. */
  public void deleteUnchanged(Kind kind, Key key, String uid, String resourceVersion) {
    deleteUnchanged(kind, key, uid, resourceVersion, null);
  }

  /** The same, with a grace period in place of the object's own. */
  public void deleteUnchanged(
      Kind kind, Key key, String uid, String resourceVersion, @Nullable Long graceSeconds) {
    ObjectNode options = Json.object().put("gracePeriodSeconds", graceSeconds);
    options.putObject("preconditions").put("uid", uid).put("resourceVersion", resourceVersion);
    unless(404, () -> write("DELETE", kind.path(key), JSON, options));
  }

  /** Makes a call. The result is empty if the server refuses it with this HTTP status. */
  public static <T> Optional<T> unless(int status, Supplier<T> call) {
    try {
      return Optional.of(call.get());
    } catch (KubernetesClientException e) {
      if (e.getCode() == status) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** Whether the API server refused the request itself, so that a retry alone will not help. */
  public static boolean isRefusal(KubernetesClientException failure) {
    return List.of(400, 403, 413, 422).contains(failure.getCode());
  }

  /** Says why a call failed: in the server's words, or else with the network's error. */
  public static String messageOf(RuntimeException failure) {
    if (failure instanceof KubernetesClientException e && e.getStatus() != null) {
      return String.valueOf(e.getStatus().getMessage());
    }
    String message = String.valueOf(failure.getMessage());
    if (failure instanceof KubernetesClientException
        && failure.getCause() instanceof IOException e) {
      // A typed call's own message says only that it failed.
      String detail = requireNonNullElse(e.getMessage(), String.valueOf(e.getCause()));
      return message.contains(detail) ? message : message + " " + detail;
    }
    return message;
  }

  /**
   * Streams a watch. Throws {@link SocketTimeoutException} if the headers take longer than a call
   * may, or the body longer than {@code limit}.
   */
  public <T> T stream(String path, String accept, Duration limit, BodyReader<T> reader)
      throws IOException {
    return read(open(request(path), accept), limit, reader);
  }

  private HttpResponse<InputStream> open(HttpRequest.Builder request, String accept)
      throws IOException {
    return exchange(request.setHeader("Accept", accept).build(), InputStream.class);
  }

  private static <T> T read(
      HttpResponse<InputStream> response, Duration limit, BodyReader<T> reader) throws IOException {
    ScheduledFuture<?> timer = Threads.after(limit, () -> Utils.closeQuietly(response.body()));
    boolean zipped = response.headers("Content-Encoding").contains("gzip");
    try (InputStream sent = response.body();
        InputStream body = zipped ? new GZIPInputStream(sent, 8 << 10) : sent) {
      if (!response.isSuccessful()) {
        throw refusal(response.code(), body.readNBytes(1 << 16));
      }
      return reader.read(body);
    } catch (IOException e) {
      throw timer.getDelay(TimeUnit.NANOSECONDS) > 0 ? e : DeadlineHttpClient.timeout();
    } finally {
      timer.cancel(false);
    }
  }

  private HttpRequest.Builder request(String path) {
    String url = client.getMasterUrl().toString().replaceFirst("/$", "") + "/" + path;
    return client.getHttpClient().newHttpRequestBuilder().uri(url).setHeader("Accept", JSON);
  }

  private ObjectNode write(String method, String path, String type, JsonNode body) {
    return send(request(path).method(method, type, body.toString()));
  }

  private ObjectNode send(HttpRequest.Builder builder) {
    HttpRequest request = builder.build();
    try {
      HttpResponse<byte[]> response = exchange(request, byte[].class);
      byte[] body = response.body();
      if (!response.isSuccessful()) {
        throw refusal(response.code(), body);
      }
      JsonNode answer = bounded ? BoundedSpec.read(body) : Json.MAPPER.readTree(body);
      if (answer instanceof ObjectNode object) {
        return object;
      }
      throw new IOException("the answer is no JSON object");
    } catch (IOException e) {
      throw failure(request, e);
    }
  }

  private static KubernetesClientException failure(HttpRequest request, IOException cause) {
    return new KubernetesClientException(
        request.method() + " " + request.uri().getPath() + " failed: " + cause, cause);
  }

  private <T> HttpResponse<T> exchange(HttpRequest request, Class<T> body) throws IOException {
    try {
      return new DeadlineHttpClient(client.getHttpClient(), timeout).sendAsync(request, body).get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof SocketTimeoutException late
          ? late
          : new IOException(String.valueOf(e.getCause()), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    }
  }

  /** Turns a Status that the server sent, as an answer or in a watch, into an exception. */
  public static KubernetesClientException refusal(int code, JsonNode answer) {
    Status status = new Status();
    status.setCode(code);
    status.setReason(answer.path("reason").asText(""));
    status.setMessage(answer.path("message").asText("the API server answered " + code));
    return new KubernetesClientException(status);
  }

  private static KubernetesClientException refusal(int code, byte[] answer) {
    try {
      return refusal(code, Json.MAPPER.readTree(answer));
    } catch (IOException notJson) {
      return refusal(code, Json.object());
    }
  }
}
