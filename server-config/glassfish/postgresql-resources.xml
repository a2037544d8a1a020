<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE resources PUBLIC "-//GlassFish.org//DTD GlassFish Application Server 3.1 Resource Definitions//EN"
    "http://glassfish.org/dtds/glassfish-resources_1_5.dtd">
<!-- For "asadmin add-resources". Without validation, the pool keeps handing out dead connections after an outage. -->
<!-- First give the three OUTBOX_DB_ values with "asadmin create-system-properties", or write them in here. -->
<resources>
  <jdbc-connection-pool name="outbox" res-type="javax.sql.DataSource"
                        datasource-classname="org.postgresql.ds.PGSimpleDataSource"
                        steady-pool-size="2" max-pool-size="32" max-wait-time-in-millis="10000"
                        is-connection-validation-required="true" connection-validation-method="table"
                        validation-table-name="(SELECT 1) AS one"
                        validate-atmost-once-period-in-seconds="1">
    <property name="URL" value="${OUTBOX_DB_URL}"/>
    <property name="user" value="${OUTBOX_DB_USER}"/>
    <property name="password" value="${OUTBOX_DB_PASSWORD}"/>
    <property name="socketTimeout" value="30"/>
    <property name="tcpKeepAlive" value="true"/>
    <!-- Keeps rows, and so payloads, out of exceptions and the log. -->
    <property name="logServerErrorDetail" value="false"/>
  </jdbc-connection-pool>
  <jdbc-resource jndi-name="jdbc/outbox" pool-name="outbox"/>
</resources>
