# shellcheck shell=bash

# Takes a build folder. Prints a line for each test, or part of one, that its last run left out.
# A test says why in a line that starts with "skipped: " or "left out: ".
skipped_tests() {
  jq -r '[(.stdout // "", .stderr // "") | split("\n")[]] as $lines
    | ([$lines[] | capture("^(skipped|left out): (?<why>.*)").why] | unique) as $reasons
    | select(.result == "SKIP" or $reasons != [] or any($lines[]; startswith("[  SKIPPED ]")))
    | "  \(.name): \(if $reasons == [] then "it gave no reason" else $reasons | join("; ") end)"' \
    "$1/meson-logs/testlog.json"
}
