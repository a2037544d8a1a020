<?xml version="1.0" encoding="UTF-8"?>
<!--
  Gives each consumer on Artemis what its token gives it on the feed. Merge it into your broker.xml.
  Here "stock" may read all payments, and "acme" only those of the tenant acme. The outbox needs:
    outbox.route.payments.destination=topic:payments
  Give each login the role of its name, and the relay's login the role outbox.
-->
<configuration xmlns="urn:activemq">
  <core xmlns="urn:activemq:core">
    <security-enabled>true</security-enabled>

    <!-- The broker owns the queues and their filters. No consumer may create one, which would get round its filter. -->
    <addresses>
      <address name="payments">
        <multicast>
          <queue name="payments.stock"/>
          <queue name="payments.acme"><filter string="cloudEvents_tenant = 'acme'"/></queue>
        </multicast>
      </address>
    </addresses>

    <!-- A consumer reads its queue by its full name, such as payments::payments.acme. -->
    <security-settings>
      <security-setting match="payments">
        <permission type="send" roles="outbox"/>
      </security-setting>
      <security-setting match="payments::payments.stock">
        <permission type="send" roles="outbox"/>
        <permission type="consume" roles="stock"/>
      </security-setting>
      <security-setting match="payments::payments.acme">
        <permission type="consume" roles="acme"/>
      </security-setting>
    </security-settings>
  </core>
</configuration>
