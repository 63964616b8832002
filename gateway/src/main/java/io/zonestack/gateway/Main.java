package io.zonestack.gateway;

import com.github.benmanes.caffeine.cache.Ticker;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.zonestack.gateway.config.BadConfigException;
import java.nio.file.Path;
import java.security.Security;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The command {@code zonestack gateway}. */
public final class Main {
  private static final String USAGE =
      """
      Usage: zonestack gateway --config FILE
      Serves a stack's Loki to the callers that FILE allows. Edits need no restart.
      """;

  /** These two fit into the pod's grace period of 60 seconds. */
  private static final Duration SHUTDOWN_DELAY = Duration.ofSeconds(10);

  private static final Duration SHUTDOWN_GRACE = Duration.ofSeconds(45);

  private Main() {}

  public static void main(String[] arguments) {
    List<String> words =
        Stream.of(arguments).flatMap(word -> Stream.of(word.split("(?<=^--config)=", 2))).toList();
    if (words.contains("--help") || words.contains("-h")) {
      System.out.print(USAGE);
      if (System.out.checkError()) {
        System.err.println("zonestack gateway: cannot write the output");
        System.exit(2);
      }
      return;
    }
    if (words.size() != 2 || !words.get(0).equals("--config")) {
      System.err.print(USAGE);
      System.exit(2);
    }
    // The JDK would remember a pod that is gone for 30 seconds, and the lack of a name for 10.
    Security.setProperty("networkaddress.cache.ttl", "2");
    Security.setProperty("networkaddress.cache.negative.ttl", "1");
    try {
      run(Path.of(words.get(1)));
    } catch (Exception e) {
      System.err.println("zonestack gateway: " + e.getMessage());
      System.exit(e instanceof BadConfigException ? 2 : 1);
    }
  }

  private static void run(Path file) {
    Vertx vertx = vertx();
    Context loop = vertx.getOrCreateContext();
    Gateway gateway =
        on(
            loop,
            () -> {
              var created =
                  new Gateway(
                      vertx, file, Limits.DEFAULT, Ticker.systemTicker(), System.out::println);
              return created.start().map(created);
            });
    var heap = new HeapKeeper();
    vertx.setPeriodic(1000, id -> heap.check());
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(() -> on(loop, () -> gateway.stop(SHUTDOWN_DELAY, SHUTDOWN_GRACE))));
  }

  static Vertx vertx() {
    return Vertx.vertx(
        new VertxOptions()
            .setEventLoopPoolSize(1)
            .setWorkerPoolSize(6)
            .setInternalBlockingPoolSize(1)
            // Starting on a busy node takes seconds, which Vert.x would report with stack traces.
            .setMaxEventLoopExecuteTime(Duration.ofSeconds(30).toNanos())
            .setFileSystemOptions(
                new FileSystemOptions()
                    .setClassPathResolvingEnabled(false)
                    .setFileCachingEnabled(false)));
  }

  /** Runs a task on the event loop, and waits for its result. */
  static <T> T on(Context loop, Supplier<Future<T>> task) {
    Promise<Void> onLoop = Promise.promise();
    Future<T> result = onLoop.future().compose(unused -> task.get());
    loop.runOnContext(onLoop::complete);
    return result.await();
  }
}
