<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.zonestack</groupId>
    <artifactId>zonestack-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>zonestack-logql</artifactId>
  <description>
    Finds the stream selectors of a LogQL query and confines them, for the gateway and for rules.
  </description>

  <dependencies>
    <dependency>
      <groupId>com.code-intelligence</groupId>
      <artifactId>jazzer-junit</artifactId>
      <version>0.30.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <profiles>
    <!-- With -Dtest, this would run the named tests a second time. -->
    <profile>
      <id>fuzz</id>
      <activation>
        <property>
          <name>!test</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <executions>
              <execution>
                <id>fuzz</id>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <includes>
                    <include>**/*Fuzz.java</include>
                  </includes>
                  <environmentVariables>
                    <JAZZER_FUZZ>1</JAZZER_FUZZ>
                  </environmentVariables>
                  <systemPropertyVariables>
                    <jazzer.instrument>io.zonestack.logql.**</jazzer.instrument>
                  </systemPropertyVariables>
                  <workingDirectory>${project.build.directory}/fuzz</workingDirectory>
                  <redirectTestOutputToFile>true</redirectTestOutputToFile>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
