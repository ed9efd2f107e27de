#!/usr/bin/env bash
# Checks that a folder includes only what stands below it, and that no folders, at any depth,
# include each other in a circle. Usage: layers.sh [ROOT]
set -euo pipefail
cd "${1:-$(dirname "$0")/..}"

# From the bottom up, as in docs/architecture.md. Folders joined by a comma stand side by side.
layers='loop render app/base app/trace,app/export app/model,app/real app/session app/views app/cli app/window app'

# FILE HEADER, for each include of the project's own.
includes() {
  grep -rE --include='*.[ch]' '^ *# *include +"' app loop render | sed 's/:[^"]*"/ /; s/".*//' | sort
}

upward_includes() {
  includes | awk -v layers="$layers" '
    function folder(path, parts) {
      return split(path, parts, "/") > 2 && parts[1] == "app" ? "app/" parts[2] : parts[1]
    }
    BEGIN {
      for (i = split(layers, rows, " "); i > 0; i--)
        for (j = split(rows[i], row, ","); j > 0; j--) height[row[j]] = i
    }
    { from = folder($1); to = folder($2) }
    !(from in height) || !(to in height) { print $1 " includes " $2 ": one of them is in no layer"; next }
    from != to && height[from] <= height[to] { print $1 " includes " $2 ", which is not below it" }'
}

# FROM TO FILE HEADER, where FROM and TO are the folders at which the two paths part. The files that
# lie directly in a folder count as one more folder in it.
folder_edges() {
  includes | awk '{
    n = split($1, from, "/"); from[n] = "."
    m = split($2, to, "/"); to[m] = "."
    shared = ""
    for (i = 1; i < n && from[i] == to[i]; i++) shared = shared from[i] "/"
    if (from[i] != to[i]) print shared from[i], shared to[i], $1, $2
  }'
}

# Each step between folders that are in a circle, with how many includes make it, and one of them.
circles() {
  local members
  members=$(folder_edges | cut -d ' ' -f 1,2 | sort -u | tsort 2>&1 >/dev/null | sed 's/^tsort: //' | tr '\n' ' ') || true
  folder_edges | awk -v members=" $members" '
    index(members, " " $1 " ") && index(members, " " $2 " ") { count[$1 " -> " $2]++; example[$1 " -> " $2] = $3 " includes " $4 }
    END { for (step in count) print "in a circle: " step " (" count[step] "), as " example[step] }' | sort
}

! { upward_includes && circles; } | grep . >&2
