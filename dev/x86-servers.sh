#!/usr/bin/env bash
# Installs MySQL and MongoDB for the tests, from conda-forge, which has them for x86 alone. See docs/testing.md.
set -euo pipefail

folder=${1:?name a folder for the servers}
mkdir -p "$folder"
folder=$(cd "$folder" && pwd)

emulator=
if [ "$(uname -m)" != x86_64 ]; then
  command -v qemu-x86_64-static >/dev/null || { echo "Install qemu-user-static first" >&2; exit 1; }
  emulator="qemu-x86_64-static -L '$folder/env/x86_64-conda-linux-gnu/sysroot'"
fi
CONDA_OVERRIDE_GLIBC=2.34 micromamba create --quiet --yes --prefix "$folder/env" --platform linux-64 \
  --override-channels --channel conda-forge mongodb=8 mysql-server=9.6 sysroot_linux-64=2.34 >&2

for server in mysqld mongod; do
  printf '#!/bin/sh\nexec %s "%s" "$@"\n' "$emulator" "$folder/env/bin/$server" >"$folder/$server"
  chmod +x "$folder/$server"
  printf 'export %s=%q\n' "${server^^}" "$folder/$server"
done
