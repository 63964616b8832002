package io.zonestack.gateway.request;

import io.vertx.core.http.HttpConnection;
import io.vertx.core.net.impl.ConnectionBase;

/** Closes connections whose other end may never read again. */
public final class Sockets {
  private Sockets() {}

  /** Vert.x's own close first waits until all is written, so this goes to Netty. */
  public static void abort(HttpConnection connection) {
    var unused = ((ConnectionBase) connection).channelHandlerContext().close();
  }
}
