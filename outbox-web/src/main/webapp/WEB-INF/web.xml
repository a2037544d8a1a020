<?xml version="1.0" encoding="UTF-8"?>
<web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="https://jakarta.ee/xml/ns/jakartaee https://jakarta.ee/xml/ns/jakartaee/web-app_6_0.xsd"
         version="6.0">
  <default-context-path>/outbox</default-context-path>
  <request-character-encoding>UTF-8</request-character-encoding>

  <context-param>
    <param-name>org.eeoutbox.monitoring.path</param-name>
    <param-value>/</param-value>
  </context-param>
  <!-- WildFly would write the API's JSON with Jackson if a jar in the same EAR had Jackson's annotations. -->
  <context-param>
    <param-name>resteasy.preferJacksonOverJsonB</param-name>
    <param-value>false</param-value>
  </context-param>
  <context-param>
    <param-name>jakarta.faces.FACELETS_SKIP_COMMENTS</param-name>
    <param-value>true</param-value>
  </context-param>
  <context-param>
    <param-name>jakarta.faces.FACELETS_LIBRARIES</param-name>
    <param-value>/WEB-INF/tags/outbox.taglib.xml</param-value>
  </context-param>
  <!-- A page can still set its status when it finds that it has nothing to show. -->
  <context-param>
    <param-name>jakarta.faces.FACELETS_BUFFER_SIZE</param-name>
    <param-value>65536</param-value>
  </context-param>

  <servlet>
    <servlet-name>faces</servlet-name>
    <servlet-class>jakarta.faces.webapp.FacesServlet</servlet-class>
    <load-on-startup>1</load-on-startup>
  </servlet>
  <servlet-mapping>
    <servlet-name>faces</servlet-name>
    <url-pattern>*.xhtml</url-pattern>
    <url-pattern>/parked</url-pattern>
    <url-pattern>/scheduled</url-pattern>
    <url-pattern>/event</url-pattern>
    <url-pattern>/search</url-pattern>
    <url-pattern>/consumers</url-pattern>
    <url-pattern>/history</url-pattern>
    <url-pattern>/audit</url-pattern>
    <url-pattern>/manual</url-pattern>
    <url-pattern>/login</url-pattern>
  </servlet-mapping>
  <welcome-file-list><welcome-file>index.xhtml</welcome-file></welcome-file-list>
  <!-- The server's own error page would show its version and a stack trace. -->
  <error-page><location>/static/error.html</location></error-page>

  <session-config>
    <session-timeout>60</session-timeout>
    <cookie-config>
      <name>OUTBOX_SESSION</name>
      <http-only>true</http-only>
    </cookie-config>
    <tracking-mode>COOKIE</tracking-mode>
  </session-config>

  <security-constraint>
    <web-resource-collection>
      <web-resource-name>Everything</web-resource-name>
      <url-pattern>/*</url-pattern>
    </web-resource-collection>
    <auth-constraint>
      <role-name>outbox-viewer</role-name>
      <role-name>outbox-reader</role-name>
      <role-name>outbox-operator</role-name>
      <role-name>outbox-editor</role-name>
      <role-name>outbox-eraser</role-name>
    </auth-constraint>
  </security-constraint>
  <security-constraint>
    <web-resource-collection>
      <web-resource-name>Probes, the login, and the feed, which checks its readers itself</web-resource-name>
      <url-pattern>/health/*</url-pattern>
      <url-pattern>/v1/events</url-pattern>
      <url-pattern>/login</url-pattern>
      <url-pattern>/session/start</url-pattern>
      <url-pattern>/session/callback</url-pattern>
      <url-pattern>/session/end</url-pattern>
      <url-pattern>/static/console.css</url-pattern>
      <url-pattern>/static/error.html</url-pattern>
      <url-pattern>/static/icon.svg</url-pattern>
    </web-resource-collection>
  </security-constraint>
  <!-- Applies with outbox.login=container. Otherwise LoginSetup or OidcSetup takes its place. -->
  <login-config><auth-method>BASIC</auth-method></login-config>
  <security-role><role-name>outbox-viewer</role-name></security-role>
  <security-role><role-name>outbox-reader</role-name></security-role>
  <security-role><role-name>outbox-operator</role-name></security-role>
  <security-role><role-name>outbox-editor</role-name></security-role>
  <security-role><role-name>outbox-eraser</role-name></security-role>
</web-app>
