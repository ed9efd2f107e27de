#!/usr/bin/env bash
# A talk in a real window: the speaker's window, and saving the cue file.
# shellcheck source=tests/expect.sh
source "$(dirname "$0")/../expect.sh"
# shellcheck source=tests/window/display.sh
source "$tests/window/display.sh"

find_notes() {
  notes=$(xdotool search --onlyvisible --name '^Notes: looplab' 2>/dev/null)
}

has_no_notes() {
  ! find_notes
}

printf 'note=First\nnext\nshot=second.png\nnext\nshot=third.png\n' >talk.cues
open_window --cues talk.cues
xdotool key shift+p
eventually find_notes
# Keys work from there too.
xdotool windowfocus "$notes" key Next
eventually test -e second.png
xdotool key shift+p
eventually has_no_notes

# The stop is played again, as the file now has it.
printf 'note=First\nnext\nshot=changed.png\n' >talk.cues
eventually test -e changed.png
xdotool windowfocus "$window" key shift+p
eventually find_notes
close_window
