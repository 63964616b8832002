package io.zonestack.gateway.proxy;

import io.netty.buffer.ByteBuf;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.ChannelConfig;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.LastHttpContent;
import io.vertx.core.net.impl.VertxHandler;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the pooled buffers that a connection is read into away from Vert.x, which loses those that
 * it has queued when the connection closes. A push may borrow them. All else gets a copy.
 */
public final class ReadBuffers extends ChannelInboundHandlerAdapter {
  /** Enough for a usual push to pass in one read and one write. */
  public static final int READ_BYTES = 128 << 10;

  /** Vert.x limits its queues by the number of chunks, so each copy must be small. */
  private static final int COPY_BYTES = 64 << 10;

  /** The headers of the request whose body is being read. A caller may send the next one early. */
  private @Nullable Object arriving;

  private @Nullable Loan loan;

  /**
   * Reads once in each turn, so that little arrives after a pause. The socket's buffer has a fixed
   * size too, because the kernel would start it smaller and let it grow to megabytes.
   */
  @Override
  public void handlerAdded(ChannelHandlerContext context) {
    ChannelConfig socket = context.channel().config();
    socket.setOption(ChannelOption.SO_RCVBUF, READ_BYTES);
    socket.setRecvByteBufAllocator(
        new AdaptiveRecvByteBufAllocator(64, 2048, READ_BYTES).maxMessagesPerRead(1));
  }

  /** Lends the rest of the body of the request with these headers. */
  void lend(Object headers, Loan next) {
    if (headers == arriving) {
      loan = next;
    }
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    Object passed = message;
    if (message instanceof HttpRequest head) {
      arriving = head.headers();
      loan = null;
    } else if (message instanceof HttpContent body && body.content().isReadable()) {
      ByteBuf view = loan == null ? null : loan.borrow(body.content());
      passed =
          body.replace(
              view != null ? view : copy(body.content(), context, DefaultHttpContent::new));
    } else if (message instanceof ByteBuf ofTunnel) {
      passed = copy(ofTunnel, context, piece -> piece);
    }
    if (message instanceof LastHttpContent) {
      arriving = null;
      loan = null;
    }
    context.fireChannelRead(passed);
  }

  /** Passes the chunk's pieces on as messages, but for the last one, which it returns. */
  private static ByteBuf copy(
      ByteBuf chunk, ChannelHandlerContext context, Function<ByteBuf, Object> message) {
    while (chunk.readableBytes() > COPY_BYTES) {
      context.fireChannelRead(
          message.apply(VertxHandler.safeBuffer(chunk.readRetainedSlice(COPY_BYTES))));
    }
    return VertxHandler.safeBuffer(chunk);
  }
}
