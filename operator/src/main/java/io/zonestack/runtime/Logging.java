package io.zonestack.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.PatternLayout;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.Layout;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import ch.qos.logback.core.spi.ContextAwareBase;
import java.util.List;
import org.slf4j.LoggerFactory;

/**
 * Sets Logback up in code, because reading a {@code logback.xml} loads some 400 classes before the
 * first pod gets its zone. Logback finds this class through {@code META-INF/services}.
 */
public final class Logging extends ContextAwareBase implements Configurator {
  /** Messages quote users' text, which must not start a new line or steer a terminal. */
  private static final String TEXT_PATTERN =
      "%d{\"yyyy-MM-dd'T'HH:mm:ss.SSSX\",UTC} %level %logger{0} "
          + "%replace(%replace(%msg%replace(%ex){'^(?=.)', ' '}){'\\n', '\\\\n'}){'\\p{Cc}', ' '}"
          + "%nopex%n";

  /** These would repeat, with stack traces, failures that our controllers report and retry. */
  private static final List<String> SILENCED =
      List.of(
          "io.javaoperatorsdk.operator.processing.event",
          "io.javaoperatorsdk.operator.api.reconciler",
          "io.fabric8.kubernetes.client.informers");

  /** How a record is written. */
  public enum Format {
    TEXT,
    JSON
  }

  /** The least severe records that are written. */
  public enum Threshold {
    DEBUG,
    INFO,
    WARN,
    ERROR
  }

  /** Logs nothing, which suits every command but {@code run}. */
  @Override
  public ExecutionStatus configure(LoggerContext logback) {
    logback.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.OFF);
    return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
  }

  /** Starts to log to standard error. */
  public static void configure(Format format, Threshold threshold) {
    configure((LoggerContext) LoggerFactory.getILoggerFactory(), format, threshold);
  }

  static void configure(LoggerContext logback, Format format, Threshold threshold) {
    Layout<ILoggingEvent> layout = format == Format.JSON ? new JsonLogLayout() : textLayout();
    layout.setContext(logback);
    layout.start();
    var encoder = new LayoutWrappingEncoder<ILoggingEvent>();
    encoder.setCharset(UTF_8);
    encoder.setLayout(layout);
    var appender = new ConsoleAppender<ILoggingEvent>();
    appender.setContext(logback);
    appender.setTarget("System.err");
    appender.setEncoder(encoder);
    appender.start();

    Logger root = logback.getLogger(Logger.ROOT_LOGGER_NAME);
    root.detachAndStopAllAppenders();
    root.addAppender(appender);
    // Libraries stay at warnings, because their debug records quote whole objects, even Secrets.
    root.setLevel(threshold == Threshold.ERROR ? Level.ERROR : Level.WARN);
    logback.getLogger("io.zonestack").setLevel(Level.valueOf(threshold.name()));
    SILENCED.forEach(name -> logback.getLogger(name).setLevel(Level.OFF));
  }

  private static Layout<ILoggingEvent> textLayout() {
    var layout = new PatternLayout();
    layout.setPattern(TEXT_PATTERN);
    return layout;
  }
}
