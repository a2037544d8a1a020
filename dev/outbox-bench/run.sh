#!/usr/bin/env bash
# Builds and runs the benchmarks, and prints their tables. See docs/performance.md.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

[ -n "${SKIP_BUILD:-}" ] || mvn -B -q -Pbench -pl '!:outbox-tests' -Dmaven.test.skip=true package >&2
runner=dev/outbox-bench/runner/target
exec java -cp "$runner/classes:$(cat "$runner/classpath.txt")" org.eeoutbox.bench.runner.Runner "$@"
