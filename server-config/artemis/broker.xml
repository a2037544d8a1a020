<?xml version="1.0" encoding="UTF-8"?>
<!-- The broker that start.sh runs. The launcher adds one acceptor, on loopback. -->
<configuration xmlns="urn:activemq">
  <core xmlns="urn:activemq:core">
    <name>outbox</name>
    <security-enabled>false</security-enabled>
    <jmx-management-enabled>false</jmx-management-enabled>

    <!-- A commit returns once it is on disk. -->
    <persistence-enabled>true</persistence-enabled>
    <journal-type>NIO</journal-type>
    <journal-datasync>true</journal-datasync>
    <journal-sync-transactional>true</journal-sync-transactional>
    <!-- In nanoseconds. The default makes every commit wait up to 3 ms for company. -->
    <journal-buffer-timeout>100000</journal-buffer-timeout>
    <journal-pool-files>10</journal-pool-files>
    <!-- The default stops producers on any disk that is 90% full, however large. -->
    <min-disk-free>200MB</min-disk-free>
    <global-max-size>256MB</global-max-size>

    <address-settings>
      <address-setting match="#">
        <!-- Never DROP, which loses messages while reporting success. -->
        <address-full-policy>PAGE</address-full-policy>
        <auto-delete-queues>false</auto-delete-queues>
        <auto-delete-addresses>false</auto-delete-addresses>
        <!-- By default a message is dropped after ten failed deliveries, as when its consumer's database is down. -->
        <max-delivery-attempts>-1</max-delivery-attempts>
        <!-- A consumer that joins gets some of the groups, once the messages in flight are acknowledged. -->
        <default-group-rebalance>true</default-group-rebalance>
        <default-group-rebalance-pause-dispatch>true</default-group-rebalance-pause-dispatch>
      </address-setting>
    </address-settings>
  </core>
</configuration>
