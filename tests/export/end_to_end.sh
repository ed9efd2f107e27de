#!/bin/sh
# The outputs as a user gets them. Usage: end_to_end.sh LOOPLAB CHROMIUM_TRACE [scripts]
# Checks that need ffmpeg or rsvg-convert are left out where those are not installed.
set -eu
looplab=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cp "$2" "$folder/chromium.json"
cd "$folder"

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

installed() {
    command -v "$1" >/dev/null || { echo "left out: $1 is not installed" && false; }
}

jank() {
    "$looplab" run --for 1s --at 500ms:long=250ms --at 600ms:click "$@"
}

# refused MESSAGE ARGUMENTS...
refused() {
    message=$1
    shift
    if "$looplab" run "$@" 2>errors; then
        fail "not refused: $*"
    fi
    grep -q -- "$message" errors || fail "$*: $(cat errors)"
}

figures() {
    grep -E '"(dropped|total_blocking_ms|inp_ms)"' "$1"
}

jank --shot a.png --trace a.json --stats stats.json
jank --shot b.png --trace b.json
jank --shot - >c.png
for pair in 'a.png b.png' 'a.png c.png' 'a.json b.json'; do
    cmp "${pair% *}" "${pair#* }" || fail "the same run gave other bytes"
done

jank --trace a.json.gz
"$looplab" run a.json.gz --stats again.json
[ "$(figures stats.json)" = "$(figures again.json)" ] || fail "a trace reads back differently"
"$looplab" run chromium.json --stats - --shot profile.svg | grep -q '"dropped": 19' ||
    fail "Chromium's trace"
grep -q crunch profile.svg || fail "the long task is not named in the picture"

echo old >kept.png
head -c 9000 chromium.json >cut.json
refused 'cut short' cut.json --shot kept.png
refused 'No such file' --shot kept.png --trace missing/a.json
refused '.png or .svg' --shot a.jpg
[ "$(cat kept.png)" = old ] || fail "a refused run changed a file"

# An output that was meant as the input replaces nothing.
cp chromium.json recorded.json
refused 'To open it: looplab recorded.json' --trace recorded.json --shot z.png
refused 'recording that looplab did not write' --at 1s:save-cues=recorded.json
cmp chromium.json recorded.json || fail "a recording was replaced"
[ ! -e z.png ] || fail "the run was not refused before it began"
jank --trace a.json.gz --stats stats.json --at 1s:save-cues=saved.cues
jank --at 1s:save-cues=saved.cues >/dev/null

printf 'next\nnext\n' >long.cues
printf 'next\n' >short.cues
"$looplab" run --cues long.cues --size 480x270 --shot s%02d.png
"$looplab" run --cues short.cues --size 480x270 --shot s%02d.png 2>errors
grep -q 's03.png is older' errors || fail "an old slide went unmentioned: $(cat errors)"

if installed ffmpeg; then
    jank --size 961x541 --video ./-a:b.mp4
    frames=$(ffprobe -v error -count_packets -show_entries stream=nb_read_packets -of csv=p=0 \
        file:-a:b.mp4)
    [ "${frames%,}" = 60 ] || fail "a second of video has $frames frames"
    videos=file:-a:b.mp4
    if ffmpeg -encoders 2>&1 | grep -q libvpx-vp9; then
        jank --size 480x270 --transparent --video clear.webm
        videos="$videos clear.webm"
    fi
    for video in $videos; do
        tags=$(ffprobe -v error -show_entries stream=color_range,color_space,color_transfer,color_primaries \
            -of csv=p=0 "$video")
        [ "${tags%,}" = tv,bt709,iec61966-2-1,bt709 ] || fail "$video is tagged $tags"
        ffmpeg -v error -i "$video" -c copy -map_metadata -1 "filmed.${video##*.}"
    done
    # Its own video is replaced, and another's is not.
    "$looplab" run --for 50ms --size 480x270 --video short.gif
    ffmpeg -v error -i short.gif filmed.gif
    for video in $videos short.gif; do
        "$looplab" run --for 20ms --size 480x270 --video "./${video#file:}"
        if "$looplab" run --for 20ms --video "filmed.${video##*.}" 2>errors; then fail "a foreign video was replaced"; fi
        grep -q 'a video that looplab did not write' errors || fail "no cause in: $(cat errors)"
    done

    mkdir stopped
    echo old >stopped/a.mp4
    "$looplab" run --for 60m --video stopped/a.mp4 --trace stopped/a.json &
    sleep 1
    kill $!
    wait $! 2>/dev/null || true
    [ "$(ls -A stopped) $(cat stopped/a.mp4)" = 'a.mp4 old' ] || fail "a stopped run left something"
fi

if [ "${3-}" = scripts ]; then
    name='say "<hi>" & it'\''s.js'
    printf '%s\n' 'console.log("</text><script>\x01"); setTimeout({ ["\"<b>"]() {} }["\"<b>"]);' >"$name"
    "$looplab" run "$name" --shot text.svg --trace text.json >/dev/null
    grep -q script text.svg || fail "the console is not in the picture"
    if grep -q -e '<script' -e '<hi' -e '<b>' text.svg; then
        fail "a script's text became markup"
    fi
    "$looplab" run text.json >/dev/null || fail "a script's text broke the trace"
    if installed rsvg-convert; then
        rsvg-convert text.svg >text.png || fail "the SVG is not well formed"
    fi
fi
