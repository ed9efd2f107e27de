# shellcheck shell=bash
# Shared by the tests that drive the program. Source it; it takes the program's path from $1, and
# moves to an empty folder that goes with the test.
set -euo pipefail

looplab=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
export tests
tests=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
folder=$(mktemp -d)
started=() # processes to end with the test
clean_up() {
  if [ ${#started[@]} -gt 0 ]; then kill "${started[@]}" 2>/dev/null || true; fi
  # Those may still be removing or writing files, which is no failure of the test.
  chmod -R u+w "$folder" 2>/dev/null || true
  rm -rf "$folder" || true
}
trap clean_up EXIT
cd "$folder"

fail() {
  echo "FAILED at line ${BASH_LINENO[${#BASH_LINENO[@]} - 2]}: $*" >&2
  exit 1
}

skip() {
  echo "skipped: $*" >&2
  exit 77
}

# FILE CONDITION: a jq condition holds of a file of statistics.
holds() {
  jq -e "def near(a; d): (. - a | fabs) <= d; $2" "$1" >/dev/null || fail "$2 is false of $(jq -c . "$1")"
}

# CONDITION ARGS...: the same of `looplab run ARGS`.
expect_stats() {
  "$looplab" run "${@:2}" --stats stats.json >/dev/null || fail "status $? from ${*:2}"
  holds stats.json "$1"
}

# STATUS TEXT ARGS...: the program ends with that status, and one line that holds the text.
expect_refusal() {
  local status=0
  "$looplab" "${@:3}" >out.txt 2>err.txt || status=$?
  [ "$status" -eq "$1" ] || fail "status $status, not $1, from ${*:3}"
  [ "$(wc -l <err.txt)" -eq 1 ] || fail "not one line from ${*:3}: $(cat err.txt)"
  grep -qF -- "$2" err.txt || fail "\"$2\" is not in: $(cat err.txt)"
}

has_scripts() {
  "$looplab" run - </dev/null >/dev/null 2>&1
}

# FILE...: joins the words of each line of text in those SVG pictures, so that grep finds phrases.
join_words() {
  local file
  for file in "$@"; do
    sed -E 's|</?tspan[^>]*>||g' "$file" >joined.tmp
    mv joined.tmp "$file"
  done
}
