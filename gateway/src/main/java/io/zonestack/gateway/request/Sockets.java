package io.zonestack.gateway.request;

import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.net.impl.ConnectionBase;
import io.vertx.core.net.impl.VertxHandler;
import java.util.Optional;

/** Reaches Netty, for what Vert.x does not offer. */
public final class Sockets {
  private Sockets() {}

  /** Lets a handler see what is read, just before Vert.x does. */
  public static void intercept(HttpConnection connection, ChannelHandler handler) {
    ChannelHandlerContext vertx = context(connection);
    vertx.pipeline().addBefore(vertx.name(), null, handler);
  }

  /** A closed connection has lost its handlers. */
  public static <T extends ChannelHandler> Optional<T> handler(
      HttpConnection connection, Class<T> type) {
    return Optional.ofNullable(context(connection).pipeline().get(type));
  }

  /** Vert.x's own close first waits until all is written, which the other end may never read. */
  public static void abort(HttpConnection connection) {
    // A tunnel has a new handler in the place of the connection's.
    ChannelHandlerContext vertx = context(connection).pipeline().context(VertxHandler.class);
    if (vertx != null) {
      var unused = vertx.close();
    }
  }

  private static ChannelHandlerContext context(HttpConnection connection) {
    return ((ConnectionBase) connection).channelHandlerContext();
  }
}
