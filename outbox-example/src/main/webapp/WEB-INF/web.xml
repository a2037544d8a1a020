<?xml version="1.0" encoding="UTF-8"?>
<web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" version="6.0">
  <!-- WildFly would see Jackson's annotations in Flyway's jar, and switch this application's REST from JSON-B. -->
  <context-param>
    <param-name>resteasy.preferJacksonOverJsonB</param-name>
    <param-value>false</param-value>
  </context-param>
</web-app>
