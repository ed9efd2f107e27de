#!/bin/sh
# The server's actions, through the command line.
set -eu
looplab=$1
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT

# The chosen setup, which comes first in the statistics.
expect() {
    wanted=$1
    shift
    got=$("$looplab" run "$@" --stats - | sed -n '/"server"/,/"instances"/p' | tr -d ' \n"')
    if [ "$got" != "server:{$wanted," ]; then
        echo "$*: $got, not $wanted" >&2
        exit 1
    fi
}

first=handler:blocking,clients:200,rate:null,pool_size:4,instances:1
expect "$first" --view server
expect "$first" --at 0:handler=slices --at 0:rate=7 --at 1s:reset
expect handler:streaming,clients:100,rate:null,pool_size:4,instances:1 \
    --at 0:pool --at 0:change-handler=back --at 0:change-load=less
expect handler:blocking,clients:null,rate:5,pool_size:4,instances:4 \
    --at 0:handler=workers --at 0:instances --at 0:instances
expect handler:pool,clients:9,rate:null,pool_size:7,instances:1 \
    --at 0:handler=POOL --at 0:pool=7 --at 0:clients=9

# Going back a cue undoes what the later stop has set.
printf 'change-handler=next\nnext\ninstances\n' >"$folder/talk.cues"
expect handler:slices,clients:200,rate:null,pool_size:4,instances:1 \
    --cues "$folder/talk.cues" --at 1s:next --at 2s:back

"$looplab" run --view server --at 0:clients=3 | grep -q '(3 modelled clients)'
