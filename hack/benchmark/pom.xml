<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.zonestack</groupId>
    <artifactId>zonestack-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>zonestack-benchmark</artifactId>
  <description>Measures the operator, and runs it under faults, as a process.</description>

  <dependencies>
    <dependency>
      <groupId>io.zonestack</groupId>
      <artifactId>zonestack-devcluster</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.zonestack</groupId>
      <artifactId>zonestack-manifests</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- This makes Maven build the operator first, and puts none of its classes on the class path. -->
    <dependency>
      <groupId>io.zonestack</groupId>
      <artifactId>zonestack-operator</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <!-- The test harness needs these two at run time; the parent gives them test scope. -->
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- hack/bench reads the class path from target/classpath. -->
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputFile>${project.build.directory}/classpath</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
