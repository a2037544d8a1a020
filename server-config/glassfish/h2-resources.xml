<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE resources PUBLIC "-//GlassFish.org//DTD GlassFish Application Server 3.1 Resource Definitions//EN"
    "http://glassfish.org/dtds/glassfish-resources_1_5.dtd">
<!-- For "asadmin add-resources". The server needs outbox-h2.jar, and a file database's URL needs ;WRITE_DELAY=0. -->
<!-- First give the three OUTBOX_DB_ values with "asadmin create-system-properties", or write them in here. -->
<resources>
  <jdbc-connection-pool name="outbox" res-type="javax.sql.DataSource" datasource-classname="org.eeoutbox.h2.SerialDataSource"
                        steady-pool-size="2" max-pool-size="32" max-wait-time-in-millis="10000">
    <property name="URL" value="${OUTBOX_DB_URL}"/>
    <property name="user" value="${OUTBOX_DB_USER}"/>
    <property name="password" value="${OUTBOX_DB_PASSWORD}"/>
  </jdbc-connection-pool>
  <jdbc-resource jndi-name="jdbc/outbox" pool-name="outbox"/>
</resources>
