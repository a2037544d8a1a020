#!/usr/bin/env bash
# Builds what is missing, then runs EE Outbox in the foreground. See docs/running.md.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
target=$root/dev/outbox-launcher/target
java=${JAVA_HOME:+$JAVA_HOME/bin/}java
lock=$root/.build-lock

fail() {
  echo "Cannot start: $*" >&2
  exit 1
}

is_built() {
  local file
  for file in "$target/built" "$target/launcher.jar" "$target/$server_files" \
    "$root/outbox-ear/target/outbox-micro.war" "$root/outbox-example/target/shop.war" \
    "$root"/extensions/outbox-{rabbitmq,kafka,amqp,nats,pubsub,capture}/target/lib; do
    [ -e "$file" ] || return 1
  done
  [ -z "$(find "$root/pom.xml" "$root"/{outbox-{api,core,ejb,web,ear,example},extensions,server-config,dev/outbox-launcher} \
    -name target -prune -o -type f -newer "$target/built" -print -quit)" ]
}

# Several may start at once from one checkout, and one of them builds.
take_lock() {
  local owner
  until ln -s "$$" "$lock" 2>/dev/null; do
    [ -w "$root" ] || fail "the project needs building, but $root is not writable."
    owner=$(readlink "$lock") || continue
    if kill -0 "$owner" 2>/dev/null; then sleep 1; else rm -f "$lock"; fi
  done
}

build() {
  local log=$target/build.log maven
  command -v mvn >/dev/null || fail "Maven is not installed, or mvn is not on the PATH."
  take_lock
  trap 'rm -f "$lock"' EXIT
  if ! is_built; then
    echo "Building EE Outbox; the first time this downloads the server and Artemis..."
    mkdir -p "$target"
    # In the background, because a trap waits for a command in the foreground.
    (cd "$root" && exec mvn -B -Dmaven.test.skip=true "-D$server.skip=false" -pl '!:outbox-tests' package) >"$log" 2>&1 &
    maven=$!
    trap 'kill "$maven" 2>/dev/null; exit 130' INT TERM
    wait "$maven" || fail "the build failed. $(grep -m 1 '^\[ERROR\] Failed' "$log" || true) See $log"
    touch "$target/built"
  fi
  rm -f "$lock"
  trap - EXIT INT TERM
}

mode=demo server=micro server_files=payara-micro.jar
for argument in "$@"; do
  case $(tr '[:upper:]' '[:lower:]' <<<"$argument") in
    relay) mode=relay ;;
    console) mode=console ;;
    payara) server=payara server_files=payara6 ;;
    wildfly) server=wildfly server_files=wildfly ;;
    glassfish) server=glassfish server_files=glassfish7 ;;
    liberty) server=liberty server_files=wlp ;;
    -h | --help)
      echo "start.sh          runs the example shop and the console on Payara Micro, with H2 and Artemis"
      echo "start.sh relay    leaves out the shop"
      echo "start.sh console  runs the console and the API on a database, and neither moves nor sends"
      echo "start.sh payara   uses the EAR on Payara Server"
      echo "start.sh wildfly  uses the EAR on WildFly; likewise glassfish, and liberty for Open Liberty"
      echo "The OUTBOX_ variables are described in docs/running.md."
      exit 0
      ;;
    *) fail "unknown argument '$argument'. Use relay, console, payara, wildfly, glassfish or liberty." ;;
  esac
done

command -v "$java" >/dev/null || fail "Java is not installed. Install a JDK 17, or set JAVA_HOME."
version=$("$java" -XshowSettings:properties -version 2>&1 | sed -n 's/.*java\.specification\.version = \([0-9]*\).*/\1/p')
[ "${version:-0}" -ge 17 ] || fail "this needs a JDK 17, but $java is older. Set JAVA_HOME."

is_built || build
exec "$java" -cp "$target/launcher.jar:$target/lib/*" org.eeoutbox.launcher.Launcher "$root" "$mode" "$server"
