<?xml version="1.0" encoding="UTF-8"?>
<beans xmlns="https://jakarta.ee/xml/ns/jakartaee" version="4.0" bean-discovery-mode="annotated">
  <!-- Open Liberty would take each of these for the module's login, before OidcSetup can say that it is off. -->
  <scan>
    <exclude name="org.eeoutbox.internal.web.oidc.Mechanism"/>
    <exclude name="org.eeoutbox.internal.web.oidc.OidcLogin"><if-system-property name="wlp.install.dir"/></exclude>
  </scan>
</beans>
