// An absolute path tells a room nothing but where the speaker keeps their files.
#pragma once

// A copy, to be freed, with only the name of each file that is of a kind that looplab reads or
// writes and whose folder exists. So "/api/users" and "/static/app.js" stay as they are.
char *paths_shortened(const char *message);
