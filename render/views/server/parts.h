// The parts of the server view.
#pragma once

#include "render/views/server/scene.h"
#include "render/views/timeline/axis.h"
#include "render/views/widgets/frame.h"

typedef struct {
    const char *name;
    const char *code; // the body of the handler that the model stands for
    const char *lesson;
} handler_words;

// words.c
const handler_words *server_handler_words(server_handler handler);
const char *server_lesson(const server_scene *scene);
headline server_headline(const server_scene *scene);
label server_load_text(const server_setup *setup);
label server_run_name(const server_scene *scene, const server_run *run);

// lanes.c
static const float LANE_NAMES = 116, LANE_GAP = 10;
enum { OTHER_THREADS_SHOWN = 4 };
color server_waiting_color(const painter *p);
// To the left of the lane.
void server_name_lane(painter *p, rect lane, const char *name, const char *note);
void server_paint_divider(painter *p, rect gap);
void server_paint_threads(painter *p, const time_axis *axis, rect lane, ll_track **tracks,
                          size_t count);
// From the right of the row, and takes its room off it.
void server_paint_legend(painter *p, rect *row, bool with_query);

// server.c. Each takes its room off the area.
rect server_cut_side(rect *area);
void server_paint_delay(painter *p, rect *column, const server_spread *delay);

// table.c
typedef struct {
    label name;
    server_spread checks, exports; // zero if there were none
    double per_second;
    ll_time delay;
    label errors; // empty if there were none
} server_table_row;

typedef struct {
    const char *topic;
    label ground; // what the rows share
    label load;
    label probed, loaded; // the titles of the two routes' columns
    const char *unit;     // of the throughput
    server_table_row rows[SERVER_MOST_RUNS];
    size_t count, chosen;
    size_t shown; // how many of the first; 0 is all
} server_table;

void server_paint_table(painter *p, rect panel, const server_table *table);

void paint_waterfall(painter *p, rect panel, const server_scene *scene);
void paint_server_table(painter *p, rect panel, const server_scene *scene);

static inline const server_run *server_chosen(const server_scene *scene) {
    return scene->runs[scene->chosen];
}
