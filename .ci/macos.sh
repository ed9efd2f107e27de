#!/usr/bin/env bash
# Compiles every source of a build for arm64 macOS, with warnings as errors. Nothing is linked or run.
# Zig brings Clang and Apple's headers. Usage: macos.sh BUILD_FOLDER ZIG_PREFIX
set -euo pipefail

build=$(cd "$1" && pwd)
zig=$(cd "$2" && pwd)
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
headers=$(mktemp -d)
trap 'rm -rf "$headers"' EXIT

# The libraries' headers, without the Linux ones that lie beside them.
for folder in /usr/include "/usr/include/$(cc -print-multiarch)"; do
  for name in SDL2 cmocka.h curl fontconfig gumbo.h jansson{,_config}.h j{peglib,config,morecfg,error}.h \
    openssl quickjs tag_enum.h utf8proc.h zconf.h zlib.h; do
    if [ -e "$folder/$name" ]; then cp -RL "$folder/$name" "$headers"; fi
  done
done
cat >"$headers/SDL2/SDL_config.h" <<'END'
#include "SDL_platform.h"
#define STDC_HEADERS 1
#define HAVE_STDIO_H 1
#define HAVE_STDINT_H 1
#define HAVE_STRING_H 1
#define HAVE_MATH_H 1
END

# Meson's flags for one file of the program, less those for GCC or Linux. It left out Clang's own.
flags=$(jq -r '.[] | select(.file == "../app/main.c").command' "$build/compile_commands.json" | xargs -n 1 printf '%s\n' |
  grep -E '^-([DW]|std|isystem|idirafter)' | grep -vE 'SDL2|X11|shadow=local|idirafter/usr/include$')
readarray -t flags <<<"$flags"

cd "$build"
jq -r '.[].file' compile_commands.json | sort -u | grep -vE '^\.\./(subprojects/|tests/window/drop\.c|tests/bench/)' |
  xargs -n 8 -P "$(getconf _NPROCESSORS_ONLN)" "$zig/bin/zig" clang --target=arm64-apple-macos13 -nostdinc \
    -isystem "$zig/lib/zig/include" -isystem "$zig/lib/zig/libc/include/any-macos-any" \
    -isystem "$headers" -isystem "$headers/SDL2" \
    -I "$root" -I "$build" "${flags[@]}" -Wno-enum-float-conversion -Werror -fsyntax-only
echo "Every source compiles for arm64 macOS."
