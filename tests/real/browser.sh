# shellcheck shell=bash
# What the tests of real Chromium share. Source it after expect.sh.
: "${looplab:?}" "${tests:?}" "${folder:?}"

# So that what a run leaves behind can be seen.
mkdir scratch
export TMPDIR=$folder/scratch

needs_browser() {
  if [ -z "$(type -P "${LOOPLAB_CHROMIUM:-chromium}" chromium-browser google-chrome)" ] &&
    [ ! -d "/Applications/Google Chrome.app" ]; then
    skip "there is no Chromium"
  fi
  cp -R "$tests/real/pages/." .
}

# False, with a word for the summary, if React is not installed.
has_react() {
  if [ ! -d "$tests/peers/node_modules/react-dom" ]; then
    echo "left out: the React list, as tests/peers has no node_modules"
    return 1
  fi
  for package in react react-dom; do
    mkdir -p node_modules/$package/umd
    cp "$tests/peers/node_modules/$package/umd/$package.production.min.js" node_modules/$package/umd
  done
}

# Every process of the browser's names its profile.
is_all_gone() {
  [ -z "$(ls scratch)" ] && ! pgrep -f -- "$TMPDIR/" >/dev/null
}

# COMMAND...: false if it has not succeeded in 40 s.
comes_true() {
  local deadline=$((SECONDS + 40))
  until "$@"; do
    [ $SECONDS -lt $deadline ] || return 1
    sleep 0.05
  done
}

expect_all_gone() {
  comes_true is_all_gone || fail "left behind: $(ls scratch) $(pgrep -fl -- "$TMPDIR/")"
}

# STATUS ARGS...: `looplab run --engine real ARGS` ends with that status.
run_real() {
  local status=0
  "$looplab" run --engine real "${@:2}" >out.txt 2>err.txt || status=$?
  [ "$status" -eq "$1" ] || fail "status $status, not $1, from ${*:2}: $(cat err.txt)"
}

# FILE TEXT...: it holds each.
has_text() {
  local text
  for text in "${@:2}"; do
    grep -qF -- "$text" "$1" || fail "\"$text\" is not in: $(head -c 2000 "$1")"
  done
}
