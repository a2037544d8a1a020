# The relay and console with a PostgreSQL and an Artemis of their own, to try SQL producers and consumers on.
#   mvn package -DskipTests && PASSWORD=choose-one docker compose -f server-config/container/compose.yml up
services:
  database:
    image: postgres:17
    environment:
      POSTGRES_USER: outbox
      POSTGRES_PASSWORD: ${PASSWORD:?set PASSWORD}
    ports: ["127.0.0.1:5432:5432"]
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, outbox]
      interval: 2s
      retries: 30
  broker:
    image: apache/activemq-artemis:2.44.0
    environment:
      ARTEMIS_USER: outbox
      ARTEMIS_PASSWORD: ${PASSWORD:?set PASSWORD}
    ports: ["127.0.0.1:61616:61616"]
    volumes: [broker:/var/lib/artemis-instance]
  outbox:
    build: {context: ../.., dockerfile: server-config/container/Dockerfile}
    environment:
      OUTBOX_DB_URL: jdbc:postgresql://database/outbox
      OUTBOX_DB_USER: outbox
      OUTBOX_DB_PASSWORD: ${PASSWORD:?set PASSWORD}
      OUTBOX_BROKER_URL: tcp://broker:61616
      OUTBOX_BROKER_USER: outbox
      OUTBOX_BROKER_PASSWORD: ${PASSWORD:?set PASSWORD}
      OUTBOX_ADMIN_PASSWORD: ${PASSWORD:?set PASSWORD}
    ports: ["127.0.0.1:8080:8080"]
    stop_grace_period: 30s
    depends_on:
      database: {condition: service_healthy}
volumes: {database: {}, broker: {}}
