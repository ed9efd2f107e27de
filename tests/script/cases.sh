#!/bin/sh
# Runs conformance cases, and compares what each prints with what real engines printed.
#
#   cases.sh LOOPLAB FOLDER_OR_CASE...
#
# A case is NAME.js, NAME.mjs or NAME.html beside NAME.out. In a folder named "node" it runs under Node's rules.
# It must exit with 0, or with what NAME.status says. A line "// @unrecorded WHY" marks a script that
# has no NAME.out on purpose: it is run for its status alone.
# A line "// @click ID MS" or "// @key KEY MS" in it stands for real input at that time; in a
# page, it is "<!-- @click ID MS -->".
set -u
looplab=$1
shift
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
passed=0
failed=0

check() {
    script=$1
    expected=${script%.*}.out
    wanted=0
    [ -f "${script%.*}.status" ] && read -r wanted <"${script%.*}.status"
    if [ ! -f "$expected" ] && grep -q '^// @unrecorded ' "$script"; then
        echo "status only: $script"
        expected=$scratch/out
    fi
    set --
    [ "$(basename "$(dirname "$script")")" = node ] && set -- --node
    sed -nE 's#^(//|<!--) @(click|key) ([^ ]+) ([0-9]+)( -->)?$#\4 \2 \3#p' "$script" >"$scratch/input"
    while read -r at kind target; do
        set -- "$@" --at "${at}ms:$kind=$target"
    done <"$scratch/input"

    "$looplab" run "$@" "$script" >"$scratch/out" 2>"$scratch/err" </dev/null
    status=$?
    if cmp -s "$expected" "$scratch/out" && [ "$status" -eq "$wanted" ] &&
        ! grep -qE 'Sanitizer|runtime error:' "$scratch/err"; then
        passed=$((passed + 1))
    else
        failed=$((failed + 1))
        echo "FAIL $script (status $status, expected $wanted)"
        diff "$expected" "$scratch/out" | head -n 20
        head -n 20 "$scratch/err"
    fi
}

for place in "$@"; do
    if [ ! -e "$place" ]; then
        failed=$((failed + 1))
        echo "FAIL $place does not exist"
    fi
    for script in "$place" "$place"/*.js "$place"/*.mjs "$place"/*.html; do
        [ -f "$script" ] && check "$script"
    done
done
echo "$passed passed, $failed failed"
[ "$failed" -eq 0 ] && [ "$passed" -gt 0 ]
