# shellcheck shell=bash
# A virtual display of the test's own, and a looplab window that fills it. Source it after expect.sh.
: "${looplab:?}" "${tests:?}" "${folder:?}"

for tool in Xvfb xdotool; do
  command -v $tool >/dev/null || skip "there is no $tool"
done

# COMMAND...: waits until it succeeds. No test here depends on how fast the machine is.
eventually() {
  local deadline=$((SECONDS + 40))
  until "$@"; do
    [ $SECONDS -lt $deadline ] || fail "never true: $*; the program said: $(cat err.txt 2>&1)"
    sleep 0.05
  done
}

# The screen's pixels are a file, in XWD format.
Xvfb -displayfd 3 -screen 0 1280x720x24 -fbdir "$folder" -nolisten tcp -noreset -nocursor 3>display.txt 2>/dev/null &
x_server=$!
started+=("$x_server")
eventually test -s display.txt
DISPLAY=:$(cat display.txt)
export DISPLAY SDL_VIDEODRIVER=x11
export LSAN_OPTIONS=suppressions=$tests/window/leaks.supp:print_suppressions=0
export XDG_STATE_HOME=$folder/state
unset WAYLAND_DISPLAY

# Y [X WIDTH]: a checksum of that row of pixels, or of a part of it.
row() {
  local end=$(((720 - $1) * 1280 * 4 - ${2:-0} * 4))
  tail -c $end Xvfb_screen0 | { head -c $((${3:-1280} * 4)) | cksum && cat >/dev/null; }
}

moves() {
  local before
  before=$(row "$@")
  sleep 0.15
  [ "$(row "$@")" != "$before" ]
}

stands_still() {
  ! moves "$@" && ! moves "$@"
}

find_window() {
  window=$(xdotool search --onlyvisible --name '^looplab' 2>/dev/null)
}

open_window() {
  "$looplab" "$@" >out.txt 2>err.txt &
  pid=$!
  started+=("$pid")
  eventually find_window
  xdotool windowfocus "$window" mousemove 1270 2
}

# As a window manager's close button does, SIGTERM asks SDL to quit.
close_window() {
  kill -TERM "$pid"
  wait "$pid" || fail "status $?: $(cat err.txt)"
}
