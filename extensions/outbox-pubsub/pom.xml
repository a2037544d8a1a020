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
  <artifactId>outbox-pubsub</artifactId>
  <name>EE Outbox transport for Google Pub/Sub</name>

  <dependencies>
    <dependency>
      <groupId>org.eeoutbox</groupId>
      <artifactId>outbox-api</artifactId>
    </dependency>
    <dependency>
      <groupId>jakarta.platform</groupId>
      <artifactId>jakarta.jakartaee-api</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>com.google.cloud</groupId>
      <artifactId>google-cloud-pubsub</artifactId>
      <version>${pubsub.version}</version>
      <exclusions>
        <!-- For kinds of channel and of HTTP client that the transport never opens. -->
        <exclusion><groupId>io.grpc</groupId><artifactId>grpc-alts</artifactId></exclusion>
        <exclusion><groupId>io.grpc</groupId><artifactId>grpc-googleapis</artifactId></exclusion>
        <exclusion><groupId>io.grpc</groupId><artifactId>grpc-inprocess</artifactId></exclusion>
        <exclusion><groupId>io.grpc</groupId><artifactId>grpc-services</artifactId></exclusion>
        <exclusion><groupId>io.grpc</groupId><artifactId>grpc-xds</artifactId></exclusion>
        <exclusion><groupId>dev.cel</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>com.google.re2j</groupId><artifactId>re2j</artifactId></exclusion>
        <exclusion><groupId>org.threeten</groupId><artifactId>threeten-extra</artifactId></exclusion>
        <exclusion><groupId>org.conscrypt</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>org.apache.httpcomponents</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>commons-codec</groupId><artifactId>commons-codec</artifactId></exclusion>
        <!-- A copy in the application would hide the server's own. -->
        <exclusion><groupId>io.opentelemetry</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>javax.annotation</groupId><artifactId>javax.annotation-api</artifactId></exclusion>
        <!-- Nothing reads these at run time. -->
        <exclusion><groupId>com.google.android</groupId><artifactId>annotations</artifactId></exclusion>
        <exclusion><groupId>com.google.auto.value</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>com.google.code.findbugs</groupId><artifactId>jsr305</artifactId></exclusion>
        <exclusion><groupId>com.google.guava</groupId><artifactId>listenablefuture</artifactId></exclusion>
        <exclusion><groupId>com.google.j2objc</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>org.codehaus.mojo</groupId><artifactId>animal-sniffer-annotations</artifactId></exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <finalName>${project.artifactId}</finalName>
    <plugins>
      <!-- What the EAR lacks for this transport. -->
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals><goal>copy-dependencies</goal></goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <excludeGroupIds>org.eeoutbox</excludeGroupIds>
              <stripVersion>true</stripVersion>
              <outputDirectory>${project.build.directory}/lib</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
