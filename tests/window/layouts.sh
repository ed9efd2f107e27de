#!/usr/bin/env bash
# Keys under other layouts, pressed by their place, do what the US keys with those signs do.
# shellcheck source=tests/expect.sh
source "$(dirname "$0")/../expect.sh"
command -v setxkbmap >/dev/null || skip "there is no setxkbmap"
# shellcheck source=tests/window/display.sh
source "$tests/window/display.sh"

# X key codes, named for the US keyboard.
declare -A code=([1]=10 [2]=11 [4]=13 [5]=14 [6]=15 [8]=17 [9]=18 [0]=19 [-]=20 [=]=21 [open]=34 [close]=35
  [d]=40 [f]=41 [g]=42 [u]=30 [slash]=61 [shift]=50 [alt]=64 [altgr]=108)

# LAYOUT KEYS...: the actions that were logged. A key is PLACE, MODIFIER+PLACE, or a click on the field.
actions_of() {
  setxkbmap "$1"
  rm -f looplab-001.cues
  open_window --hz 60
  for key in "${@:2}" alt+u; do
    case $key in
      click) eventually moves 145 32 504 && xdotool mousemove 300 375 click 1 ;;
      *+*) xdotool keydown "${code[${key%+*}]}" key "${code[${key#*+}]}" keyup "${code[${key%+*}]}" ;;
      *) xdotool key "${code[$key]}" ;;
    esac
  done
  eventually test -e looplab-001.cues
  close_window
  actions=$(sed -n 's/^[0-9.]*ms: //p' looplab-001.cues | grep -vE '^(demo|press=|release=)' | tr '\n' ' ')
}

# [ ] - + 1 2 D, and then typing.
actions_of us open close - shift+= 1 2 d
expected=$actions
[ "$(wc -w <<<"$expected")" -eq 7 ] || fail "the US keys did: $expected"

# LAYOUT TYPED KEYS...
expect_same() {
  actions_of "$1" "${@:3}"
  [ "$actions" = "$expected$2 " ] || fail "$1: \"$actions\" is not \"$expected$2\""
}

expect_same fr 'key=[ key=é' altgr+5 altgr+- 6 shift+= shift+1 2 d click altgr+5 2
expect_same de 'key=] key=ü' altgr+8 altgr+9 slash close 1 2 d click altgr+9 open
expect_same cz 'key=[ key=ě' altgr+f altgr+g slash 1 shift+1 2 d click altgr+f 2
expect_same ru 'key=х key=в' open close - shift+= 1 2 d click open d
