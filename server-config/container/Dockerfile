# The relay and the console on Payara Micro, for PostgreSQL. From the checkout's root:
#   mvn package -DskipTests && docker build -f server-config/container/Dockerfile -t ee-outbox .
FROM eclipse-temurin:17-jre
WORKDIR /opt/outbox
COPY dev/outbox-launcher/target/payara-micro.jar dev/outbox-launcher/target/lib/postgresql.jar \
     server-config/payara/postgresql-resources.xml server-config/payara/logging.properties \
     server-config/container/run.sh ./
COPY outbox-ear/target/outbox-micro.war outbox.war
USER 10001
EXPOSE 8080
ENTRYPOINT ["/opt/outbox/run.sh"]
