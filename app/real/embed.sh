#!/bin/sh
# Writes C that holds each file as a string: chromium/work.js becomes `chromium_work_js`.
set -eu
for file; do
    name=$(basename "$(dirname "$file")")_$(basename "$file" | tr .- __)
    echo "const char ${name}[] ="
    od -An -v -to1 "$file" | sed 's/ *\([0-7][0-7]*\) */\\\1/g; s/.*/"&"/'
    echo ';'
done
