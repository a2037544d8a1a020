<?xml version="1.0" encoding="UTF-8"?>
<!-- Only in the jar with the classifier "unit". -->
<persistence xmlns="https://jakarta.ee/xml/ns/persistence" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
             xsi:schemaLocation="https://jakarta.ee/xml/ns/persistence https://jakarta.ee/xml/ns/persistence/persistence_3_0.xsd"
             version="3.0">
  <persistence-unit name="outbox" transaction-type="JTA">
    <jta-data-source>jdbc/outbox</jta-data-source>
    <class>org.eeoutbox.publish.PendingEvent</class>
    <exclude-unlisted-classes>true</exclude-unlisted-classes>
  </persistence-unit>
</persistence>
