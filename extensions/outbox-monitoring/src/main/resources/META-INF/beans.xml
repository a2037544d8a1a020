<?xml version="1.0" encoding="UTF-8"?>
<beans xmlns="https://jakarta.ee/xml/ns/jakartaee" version="4.0" bean-discovery-mode="annotated">
  <scan>
    <exclude name="org.eeoutbox.internal.monitoring.health.*">
      <if-class-not-available name="org.eclipse.microprofile.health.HealthCheck"/>
    </exclude>
  </scan>
</beans>
