<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.eeoutbox</groupId>
    <artifactId>outbox-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>outbox-bench</artifactId>
  <packaging>pom</packaging>
  <name>EE Outbox benchmarks</name>

  <!-- One module to a peer, so that each has its own class path. -->
  <modules>
    <module>harness</module>
    <module>debezium</module>
    <module>gruelbox</module>
    <module>namastack</module>
    <module>modulith</module>
    <module>db-scheduler</module>
    <module>ee-outbox</module>
    <module>runner</module>
  </modules>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.javadoc.skip>true</maven.javadoc.skip>
    <maven.compiler.parameters>true</maven.compiler.parameters>
    <artemis.netty.version>4.1.137.Final</artemis.netty.version>
    <debezium.version>3.7.1.Final</debezium.version>
    <gruelbox.version>4.2.268</gruelbox.version>
    <namastack.version>1.6.0</namastack.version>
    <namastack.boot.version>4.0.10</namastack.boot.version>
    <modulith.version>2.1.1</modulith.version>
    <modulith.boot.version>4.1.3</modulith.boot.version>
    <dbscheduler.version>16.7.1</dbscheduler.version>
    <dbscheduler.spring.version>7.0.11</dbscheduler.spring.version>
  </properties>

  <!-- Pinned here, so that no peer's BOM changes the pool or the JMS client. -->
  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.apache.artemis</groupId>
        <artifactId>artemis-jakarta-client</artifactId>
        <version>${artemis.version}</version>
      </dependency>
      <dependency>
        <groupId>org.apache.artemis</groupId>
        <artifactId>artemis-core-client</artifactId>
        <version>${artemis.version}</version>
      </dependency>
      <dependency>
        <groupId>org.apache.artemis</groupId>
        <artifactId>artemis-commons</artifactId>
        <version>${artemis.version}</version>
      </dependency>
      <dependency>
        <groupId>org.apache.artemis</groupId>
        <artifactId>artemis-selector</artifactId>
        <version>${artemis.version}</version>
      </dependency>
      <dependency>
        <groupId>com.zaxxer</groupId>
        <artifactId>HikariCP</artifactId>
        <version>7.1.0</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <!-- Spring reads these annotations at run time. -->
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.1</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals><goal>build-classpath</goal></goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <outputFile>${project.build.directory}/classpath.txt</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
