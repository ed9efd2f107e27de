#!/usr/bin/env bash
# What ./dev asks of each kind of system, with stand-ins for the package managers and build tools.
# shellcheck disable=SC2016 # the stand-ins expand their own text
# shellcheck source=tests/expect.sh
source "$(dirname "$0")/../expect.sh"

# NAME BODY: a command that notes how it was called.
mock() {
  printf '#!/bin/sh\necho "%s $*" >>"$HOME/calls"\n%s\n' "$1" "${2:-}" >"system/bin/$1"
  chmod +x "system/bin/$1"
}

# USER_ID: a checkout, on a system that lacks every library and font until `installed` exists.
new_system() {
  rm -rf system
  mkdir -p system/bin 'system/my talk'
  cp -R "$tests/../dev" "$tests/../.dev" 'system/my talk'
  for tool in bash cat dirname env grep head mkdir mv rm sed touch; do ln -s "$(command -v $tool)" system/bin; done
  mock id "echo $1"
  for tool in cc ninja find; do mock $tool; done
  mock meson 'mkdir -p build && touch build/build.ninja'
  mock pkg-config '[ -e ../installed ] && { [ -e ../cmocka ] || ! echo "$*" | grep -q cmocka; }'
}

dev_build() {
  : >system/calls
  (cd 'system/my talk' && HOME=$folder/system PATH=$folder/system/bin ./dev build) 2>err.txt
}

called() {
  grep -qE -- "$1" system/calls
}

# Debian, as a user. One font is not to be had: the other still comes, and nothing is asked twice.
new_system 1000
mock sudo 'exec "$@"'
mock apt-cache
mock apt-get 'case "$*" in *fonts-inter*) exit 100 ;; install*) touch ../installed ;; esac'
dev_build || fail "$(cat err.txt)"
called '^sudo .*apt-get install .* libsdl2-dev' || fail "SDL was not installed through sudo"
called '^apt-get install .*recommends fonts-jetbrains-mono$' || fail "one font kept the other out"
mock find 'case "$*" in *JetBrains*) echo found ;; esac'
dev_build
called '^(sudo|apt|meson)' && fail "a second start did it again: $(cat system/calls)"

# What the user has installed by hand since is taken up.
touch system/cmocka
dev_build
called '^meson setup --reconfigure' || fail "a new library went unnoticed"

new_system 0
mock sudo
mock apt-get 'touch ../installed'
dev_build
called '^apt-get install' || fail "root installed nothing"
called '^sudo' && fail "root used sudo"

# Homebrew gets its own names, even beside an apt that this user may not use.
new_system 1000
mock apt-get
mock brew
dev_build
called '^brew install .*sdl2 ' || fail "Homebrew was not asked for SDL"
called '^apt-get|-dev' && fail "Debian's tools or names were used: $(cat system/calls)"

# Homebrew keeps clang-tidy where PATH does not lead.
mkdir -p system/opt/llvm/bin
mock clang-tidy
mv system/bin/clang-tidy system/opt/llvm/bin
root=$folder/system/my\ talk PATH=$folder/system/bin bash -c 'source "$root/.dev/packages.sh"; has clang-tidy' ||
  fail "Homebrew's clang-tidy is not found"

# With no package of QuickJS, Debian's source comes from the mirror in use. Elsewhere, its author's does.
if ! grep -qs JS_TAG_SHORT_BIG_INT {/usr,/usr/local,/opt/homebrew,/home/linuxbrew/.linuxbrew}/include/quickjs/quickjs.h; then
  for mirror in http://mirror.example/debian/ ''; do
    new_system 0
    touch system/installed
    mkdir -p 'system/my talk/subprojects/packagefiles'
    mock apt-cache
    mock apt-get "case \"\$*\" in indextargets*) echo $mirror ;;
      *' source '*) cat sources.list >>\"\$HOME/calls\"; touch quickjs_1.orig.tar.xz ;; esac"
    mock meson 'case $1 in
      subprojects) mkdir subprojects/quickjs-2 && echo JS_TAG_SHORT_BIG_INT >subprojects/quickjs-2/quickjs.h ;;
      setup) mkdir -p build && touch build/build.ninja ;; esac'
    dev_build || fail "$(cat err.txt)"
    called "^meson subprojects download .* quickjs${mirror:+-debian}$" || fail "$(cat system/calls)"
    [ -z "$mirror" ] || called "^deb-src .* $mirror trixie" || fail "another mirror was used"
    grep 'without scripts' err.txt && fail "the source was not taken"
  done
fi

new_system 1000
dev_build && fail "it went on without SDL"
grep -q 'Please install .*libsdl2-dev' err.txt || fail "nothing was listed: $(cat err.txt)"
touch system/installed
dev_build || fail "missing fonts stopped it: $(cat err.txt)"
