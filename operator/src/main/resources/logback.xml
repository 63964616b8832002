<?xml version="1.0" encoding="UTF-8"?>
<!-- `zonestack run` sets the zonestack.log properties from its flags. Other commands log nothing. -->
<configuration>
  <!-- Logback would report the appender that is not in use, on standard output. -->
  <statusListener class="ch.qos.logback.core.status.NopStatusListener"/>

  <appender name="TEXT" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <charset>UTF-8</charset>
      <!-- Messages quote users' text, which must not start a new line or steer a terminal. -->
      <pattern>%d{"yyyy-MM-dd'T'HH:mm:ss.SSSX",UTC} %level %logger{0} %replace(%replace(%msg%replace(%ex){'^(?=.)', ' '}){'\n', '\\n'}){'\p{Cc}', ' '}%nopex%n</pattern>
    </encoder>
  </appender>

  <appender name="JSON" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder class="ch.qos.logback.core.encoder.LayoutWrappingEncoder">
      <charset>UTF-8</charset>
      <layout class="io.zonestack.runtime.JsonLogLayout"/>
    </encoder>
  </appender>

  <logger name="io.zonestack" level="${zonestack.log.level:-OFF}"/>

  <!-- These would repeat, with stack traces, failures that our controllers report and retry. -->
  <logger name="io.javaoperatorsdk.operator.processing.event" level="OFF"/>
  <logger name="io.javaoperatorsdk.operator.api.reconciler" level="OFF"/>
  <logger name="io.fabric8.kubernetes.client.informers" level="OFF"/>

  <root level="${zonestack.log.libraries:-OFF}">
    <appender-ref ref="${zonestack.log.format:-TEXT}"/>
  </root>
</configuration>
