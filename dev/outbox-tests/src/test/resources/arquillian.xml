<?xml version="1.0" encoding="UTF-8"?>
<arquillian xmlns="http://jboss.org/schema/arquillian">
  <!-- Paths are relative to outbox-tests, since the adapter splits its options at spaces.
       H2's messages are in German, so that nothing can rest on an exception's text. -->
  <container qualifier="micro" default="true">
    <configuration>
      <property name="microJar">../outbox-launcher/target/payara-micro.jar</property>
      <!-- Otherwise the adapter adds "nocluster", which overrides "nohazelcast" and listens on every interface. -->
      <property name="clusterEnabled">true</property>
      <property name="cmdOptions">-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Duser.timezone=Europe/Berlin -Duser.language=de</property>
      <property name="extraMicroOptions">--nohazelcast --disablephonehome --prebootcommandfile target/micro${fork}/preboot.txt --postbootcommandfile target/micro${fork}/postboot.txt --addlibs ../outbox-launcher/target/lib/postgresql.jar:../outbox-launcher/target/lib/mariadb-java-client.jar --addlibs ../outbox-launcher/target/lib/outbox-h2.jar</property>
    </configuration>
  </container>
</arquillian>
