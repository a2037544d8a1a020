<?xml version="1.0" encoding="UTF-8"?>
<!-- Outside META-INF, where the application's units would find it. UnitLoader fills in the table. -->
<entity-mappings xmlns="https://jakarta.ee/xml/ns/persistence/orm" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
                 xsi:schemaLocation="https://jakarta.ee/xml/ns/persistence/orm https://jakarta.ee/xml/ns/persistence/orm/orm_3_0.xsd"
                 version="3.0">
  <entity class="org.eeoutbox.publish.PendingEvent" access="FIELD" cacheable="false">
    <table/>
    <attributes>
      <id name="id"><column name="event_id"/></id>
      <basic name="topic"><column name="topic"/></basic>
      <basic name="type"><column name="event_type"/></basic>
      <basic name="key"><column name="event_key"/></basic>
      <basic name="tenant"><column name="tenant"/></basic>
      <basic name="source"><column name="source"/></basic>
      <basic name="payloadVersion"><column name="payload_version"/></basic>
      <basic name="traceparent"><column name="traceparent"/></basic>
      <basic name="contentType"><column name="content_type"/></basic>
      <basic name="headers"><column name="headers"/></basic>
      <basic name="text"><column name="payload"/></basic>
      <basic name="bytes"><column name="payload_bytes"/></basic>
      <basic name="dueEpochMillis"><column name="due_epoch_ms"/></basic>
      <basic name="sizeBytes"><column name="size_bytes" insertable="false"/></basic>
    </attributes>
  </entity>
</entity-mappings>
