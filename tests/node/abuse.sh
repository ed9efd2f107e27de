#!/bin/sh
# Runs abuse.js with each seed from FIRST to LAST. It is meant for the sanitizers above all.
#
#   abuse.sh LOOPLAB [FIRST LAST]
set -u
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
failed=0
seed=${2:-1}
while [ "$seed" -le "${3:-12}" ]; do
    { printf 'const SEED = %s; ' "$seed"; cat "$(dirname "$0")/abuse.js"; } >"$scratch/abuse.js"
    "$1" run --node --for 1m "$scratch/abuse.js" >"$scratch/out" 2>"$scratch/err"
    status=$?
    if [ "$status" -ne 0 ] || ! grep -aq '^survived true true true' "$scratch/out" ||
        grep -aqE 'Sanitizer|runtime error:' "$scratch/err"; then
        echo "FAIL seed $seed (status $status)"
        tail -n 40 "$scratch/err"
        failed=1
    fi
    seed=$((seed + 1))
done
exit "$failed"
