<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE payara-web-app PUBLIC "-//Payara.fish//DTD Payara Server 4 Servlet 3.0//EN"
    "https://docs.payara.fish/schemas/payara-web-app_4.dtd">
<!-- Each role goes to the group of its own name, and to the one in the setting outbox.group.<role>. -->
<payara-web-app>
  <security-role-mapping>
    <role-name>outbox-viewer</role-name>
    <group-name>outbox-viewer</group-name>
    <group-name>${MPCONFIG=outbox.group.viewer:outbox-viewer}</group-name>
  </security-role-mapping>
  <security-role-mapping>
    <role-name>outbox-reader</role-name>
    <group-name>outbox-reader</group-name>
    <group-name>${MPCONFIG=outbox.group.reader:outbox-reader}</group-name>
  </security-role-mapping>
  <security-role-mapping>
    <role-name>outbox-operator</role-name>
    <group-name>outbox-operator</group-name>
    <group-name>${MPCONFIG=outbox.group.operator:outbox-operator}</group-name>
  </security-role-mapping>
  <security-role-mapping>
    <role-name>outbox-editor</role-name>
    <group-name>outbox-editor</group-name>
    <group-name>${MPCONFIG=outbox.group.editor:outbox-editor}</group-name>
  </security-role-mapping>
  <security-role-mapping>
    <role-name>outbox-eraser</role-name>
    <group-name>outbox-eraser</group-name>
    <group-name>${MPCONFIG=outbox.group.eraser:outbox-eraser}</group-name>
  </security-role-mapping>
</payara-web-app>
