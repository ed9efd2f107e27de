#!/bin/sh
# Runs conformance cases, and compares what each prints with what real engines printed.
#
#   cases.sh LOOPLAB FOLDER_OR_CASE...
#
# A case is NAME.js or NAME.mjs beside NAME.out. In a folder named "node" it runs under Node's rules.
# A line "// @click ID MS" or "// @key KEY MS" in it stands for real input at that time.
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
    [ -f "$expected" ] || return 0
    set --
    [ "$(basename "$(dirname "$script")")" = node ] && set -- --node
    sed -nE 's#^// @(click|key) ([^ ]+) ([0-9]+)$#\3 \1 \2#p' "$script" >"$scratch/input"
    while read -r at kind target; do
        set -- "$@" --at "${at}ms:$kind=$target"
    done <"$scratch/input"

    # A case may be about failing, with any status; but looplab itself must not crash.
    "$looplab" run "$@" "$script" >"$scratch/out" 2>"$scratch/err" </dev/null
    status=$?
    if cmp -s "$expected" "$scratch/out" && [ "$status" -lt 128 ] &&
        ! grep -qE 'Sanitizer|runtime error:' "$scratch/err"; then
        passed=$((passed + 1))
    else
        failed=$((failed + 1))
        echo "FAIL $script (status $status)"
        diff "$expected" "$scratch/out" | head -n 20
        head -n 20 "$scratch/err"
    fi
}

for place in "$@"; do
    for script in "$place" "$place"/*.js "$place"/*.mjs; do
        [ -f "$script" ] && check "$script"
    done
done
echo "$passed passed, $failed failed"
[ "$failed" -eq 0 ] && [ "$passed" -gt 0 ]
