#!/usr/bin/env bash
# What `meson install` gives works outside the checkout. Usage: install.sh LOOPLAB PREFIX
# shellcheck source=tests/expect.sh
source "$(dirname "$0")/../expect.sh"

meson install -C "$(dirname "$looplab")" --no-rebuild --quiet --destdir "$folder/root"
prefix=$folder/root$2
looplab=$prefix/bin/looplab
for file in man/man1/looplab.1 bash-completion/completions/looplab zsh/site-functions/_looplab \
  fish/vendor_completions.d/looplab.fish applications/looplab.desktop icons/hicolor/scalable/apps/looplab.svg; do
  [ -s "$prefix/share/$file" ] || fail "$file is not installed"
done

expect_stats '.frames.presented == 60' --for 1s
if has_scripts; then
  [ "$("$looplab" run order | xargs)" = 'start saved tidy timer' ] || fail "an example does not run"
  "$looplab" run tour >/dev/null 2>err.txt || fail "the tour does not run: $(cat err.txt)"
fi

PKG_CONFIG_PATH=$(dirname "$(find "$prefix" -name looplab.pc)")
export PKG_CONFIG_PATH
read -ra flags < <(pkg-config --define-variable=prefix="$prefix" --cflags --libs looplab)
cc -std=c11 -Wall -Werror "$tests/../docs/embed.c" "${flags[@]}" -o embed
[ "$(./embed | xargs)" = 'task at 5 ms microtask at 5 ms frame at 17 ms timer at 105 ms' ] || fail "the example printed: $(./embed)"
