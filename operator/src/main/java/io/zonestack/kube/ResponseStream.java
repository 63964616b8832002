package io.zonestack.kube;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.client.http.AsyncBody;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A response's body as a stream that fails at a deadline. It asks for the next chunk only when the
 * last has been read, so a large list is never held in memory.
 */
final class ResponseStream extends InputStream {
  private static final ByteBuffer END = ByteBuffer.allocate(0);
  private static final ByteBuffer ASK_FOR_MORE = ByteBuffer.allocate(0);

  private final BlockingQueue<ByteBuffer> chunks = new LinkedBlockingQueue<>();
  private final long deadline;
  private volatile @Nullable AsyncBody body;
  private volatile @Nullable Throwable failure;
  private ByteBuffer current = ByteBuffer.allocate(0);

  ResponseStream(long deadlineNanos) {
    this.deadline = deadlineNanos;
  }

  void receive(List<ByteBuffer> buffers) {
    chunks.addAll(buffers);
    chunks.add(ASK_FOR_MORE);
  }

  void attach(AsyncBody source) {
    body = source;
    var unused =
        source
            .done()
            .whenComplete(
                (ignored, thrown) -> {
                  failure = thrown;
                  chunks.add(END);
                });
    source.consume();
  }

  @Override
  public int read() throws IOException {
    return fill() ? current.get() & 0xff : -1;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    if (!fill()) {
      return -1;
    }
    int count = Math.min(length, current.remaining());
    current.get(into, offset, count);
    return count;
  }

  @SuppressWarnings("ReferenceEquality") // The markers are empty buffers, equal to any other.
  private boolean fill() throws IOException {
    while (!current.hasRemaining()) {
      if (current == END) {
        if (failure != null) {
          throw new IOException("the response broke off: " + failure, failure);
        }
        return false;
      }
      if (current == ASK_FOR_MORE) {
        requireNonNull(body).consume();
      }
      current = next();
    }
    return true;
  }

  private ByteBuffer next() throws IOException {
    try {
      ByteBuffer chunk = chunks.poll(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
      if (chunk == null) {
        throw new SocketTimeoutException("the response did not end in time");
      }
      return chunk;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    }
  }

  @Override
  public void close() {
    AsyncBody source = body;
    if (source != null && !source.done().isDone()) {
      source.cancel();
    }
  }
}
