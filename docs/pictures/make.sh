#!/usr/bin/env bash
# Makes the pictures in this folder. Usage: make.sh LOOPLAB
set -euo pipefail

looplab=$1
here=$(dirname "$0")
freeze=(--at 500ms:click --at 1.2s:long=1s --at 1.3s:click --at 1.42s:click --at 1.55s:click)

"$looplab" run --engine real "$here/orders.html" --at 1.5s:click=.export --at 1.8s:click=h1 --for 2.15s \
  --span 1.1s..2.15s --shot "$here/real.png"
"$looplab" run --view loop "${freeze[@]}" --for 1.65s --shot "$here/loop.png"
"$looplab" run --view compare --shot "$here/compare.png"
"$looplab" run --view steps order --at 0:step=10 --shot "$here/steps.png" >/dev/null
"$looplab" run --view server --theme light --shot "$here/server.png"
