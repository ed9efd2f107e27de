#!/usr/bin/env bash
# The lint's check of the folders fails where it should.
# shellcheck source=tests/expect.sh
source "$(dirname "$0")/../expect.sh"

# FILE HEADER...: a tree in which each file includes the header after it.
check() {
  rm -rf tree
  mkdir -p tree/{app,loop,render}
  while [ $# -gt 0 ]; do
    mkdir -p "tree/$(dirname "$1")"
    echo "#include \"$2\"" >>"tree/$1"
    shift 2
  done
  "$tests/../.dev/layers.sh" tree 2>err.txt
}

check app/cli/a.c app/base/b.h app/base/b.h loop/c.h app/base/x/d.c app/base/b.h || fail "$(cat err.txt)"
check render/a.c app/base/b.h && fail "an include from below"
check app/model/a.c app/real/b.h && fail "an include from the side"
check app/new/a.c loop/b.h && fail "a folder with no layer"
check loop/x/a.c loop/y/b.h loop/y/deep/c.c loop/z/d.h loop/z/d.h loop/x/a.h && fail "a circle of three"
check loop/a.c loop/x/b.h loop/x/b.h loop/a.h && fail "a circle with the parent"
grep -q 'loop/x/b.h includes loop/a.h' err.txt || fail "it does not say where: $(cat err.txt)"
