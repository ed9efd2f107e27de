// Recognises the files that no output may replace: what the user recorded or wrote, and would more
// likely want to open. `run --trace devtools.json` is an easy slip for `run devtools.json`.
#pragma once

// The comment in each video that looplab writes.
#define VIDEO_SIGNATURE "made-by-looplab"

// Why the file must stay, and how to open it instead; the caller frees. NULL if there is no such
// file, if looplab wrote it, or if it is nothing that looplab opens.
char *user_file_refusal(const char *path);
