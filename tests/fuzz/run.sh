#!/usr/bin/env bash
# Fuzzes the parsers with clang's libFuzzer, under ASan and UBSan. What it finds is saved in
# build-fuzz/NAME. Usage: run.sh [SECONDS [NAME...]]
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
build=$here/../../build-fuzz
seconds=${1:-60}
names=("${@:2}")
if [ ${#names[@]} -eq 0 ]; then
  for seeds in "$here"/seeds/*; do names+=("$(basename "$seeds")"); done
fi

# pointer-overflow is left out, as it objects to an empty list's NULL + 0.
flags='-fsanitize=fuzzer-no-link -fno-sanitize=pointer-overflow -fno-sanitize-recover=all'
[ -f "$build/build.ninja" ] || CC=clang meson setup "$build" "$here/../.." -Doptimization=1 -Db_lundef=false \
  -Db_sanitize=address,undefined -Dc_args="$flags"
ninja -C "$build" tests/fuzz/libfuzzer

for name in "${names[@]}"; do
  mkdir -p "$build/$name/corpus"
  cd "$build/$name"
  FUZZ_TARGET=$name ../tests/fuzz/libfuzzer -max_total_time="$seconds" -timeout=10 -max_len=8192 \
    corpus "$here/seeds/$name"
done
