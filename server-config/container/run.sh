#!/bin/sh
# The image's entry point. Its settings are the OUTBOX_ variables, and it writes only to the temporary folder.
set -eu
cd "$(dirname "$0")"
: "${OUTBOX_DB_URL:?set it to jdbc:postgresql://host:5432/database}" "${OUTBOX_DB_USER:?}" "${OUTBOX_DB_PASSWORD:?}"

boot=$(mktemp -d)
listener=configs.config.server-config.network-config.network-listeners.network-listener.http-listener
# Payara's own H2 pool would otherwise accept remote connections.
printf '%s\n' "set $listener.address=${LISTEN_ADDRESS:-0.0.0.0}" \
  'set resources.jdbc-connection-pool.H2Pool.property.URL=jdbc:h2:mem:unused' >"$boot/pre"
echo "add-resources \"$PWD/postgresql-resources.xml\"" >"$boot/post"

exec java -XX:MaxRAMPercentage=60 -XX:+ExitOnOutOfMemoryError -jar payara-micro.jar --port "${OUTBOX_HTTP_PORT:-8080}" \
  --nohazelcast --disablephonehome --logproperties "$PWD/logging.properties" --addlibs postgresql.jar \
  --prebootcommandfile "$boot/pre" --postbootcommandfile "$boot/post" --deploy outbox.war
