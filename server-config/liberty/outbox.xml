<?xml version="1.0" encoding="UTF-8"?>
<!-- What the EAR needs of Open Liberty. Include it in server.xml, and put the JDBC driver's jar into the server's folder jdbc. -->
<server>
  <featureManager>
    <feature>webProfile-10.0</feature>
    <feature>appAuthentication-3.0</feature>
    <feature>concurrent-3.0</feature>
    <feature>messaging-3.1</feature>
    <feature>mpConfig-3.1</feature>
  </featureManager>

  <!-- To use a data source that exists, leave this out, and name that one in outbox.datasource. -->
  <dataSource id="outbox" jndiName="jdbc/outbox" type="java.sql.Driver" validationTimeout="5s">
    <jdbcDriver>
      <library><fileset dir="${server.config.dir}/jdbc" includes="*.jar"/></library>
    </jdbcDriver>
    <connectionManager maxPoolSize="32" connectionTimeout="10s"/>
    <properties URL="${env.OUTBOX_DB_URL}" user="${env.OUTBOX_DB_USER}" password="${env.OUTBOX_DB_PASSWORD}"/>
  </dataSource>
</server>
