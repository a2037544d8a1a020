<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.eeoutbox</groupId>
    <artifactId>outbox-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>outbox-ear</artifactId>
  <packaging>ear</packaging>
  <name>EE Outbox EAR and WAR</name>

  <dependencies>
    <dependency>
      <groupId>org.eeoutbox</groupId>
      <artifactId>outbox-ejb</artifactId>
      <version>${project.version}</version>
      <type>ejb</type>
    </dependency>
    <dependency>
      <groupId>org.eeoutbox</groupId>
      <artifactId>outbox-web</artifactId>
      <version>${project.version}</version>
      <type>war</type>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-jdk14</artifactId>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>outbox</finalName>
    <plugins>
      <!-- The unpacked overlay would keep a class that has since been deleted. -->
      <plugin>
        <artifactId>maven-clean-plugin</artifactId>
        <executions>
          <execution>
            <phase>initialize</phase>
            <goals><goal>clean</goal></goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-ear-plugin</artifactId>
        <configuration>
          <version>10</version>
          <applicationName>outbox</applicationName>
          <defaultLibBundleDir>lib</defaultLibBundleDir>
          <workDirectory>${project.build.directory}/ear</workDirectory>
          <modules>
            <ejbModule>
              <groupId>org.eeoutbox</groupId>
              <artifactId>outbox-ejb</artifactId>
              <bundleFileName>outbox-ejb.jar</bundleFileName>
            </ejbModule>
            <webModule>
              <groupId>org.eeoutbox</groupId>
              <artifactId>outbox-web</artifactId>
              <bundleFileName>outbox-web.war</bundleFileName>
              <contextRoot>/outbox</contextRoot>
            </webModule>
          </modules>
        </configuration>
      </plugin>
      <!-- The same content as one WAR, because Payara Micro cannot deploy an EAR. -->
      <plugin>
        <artifactId>maven-war-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals><goal>war</goal></goals>
            <configuration>
              <webappDirectory>${project.build.directory}/war-content</webappDirectory>
              <classifier>micro</classifier>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
