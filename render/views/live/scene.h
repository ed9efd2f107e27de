// What the live view shows: one page at one instant.
#pragma once

#include "loop/metrics.h"
#include "loop/status.h"
#include "render/draw/picture.h"
#include "render/views/loop/ring.h"
#include "render/views/timeline/timeline.h"
#include "render/views/widgets/frame.h"
#include "render/views/widgets/source.h"

// Injected work, with the words for it.
typedef struct {
    ll_work row;
    const char *title;
    const char *lesson;
    label code;
} work_card;

// What room is kept for, from the start of a run.
typedef struct {
    bool draws; // more than its button
    bool logs;
    bool computes, measures, has_worker;
    lane_set lanes;
} run_needs;

typedef struct {
    run_needs needs;
    timeline timeline; // and through it the record
    ll_status status;
    ll_metrics metrics;
    const page_picture *picture;     // NULL under Node's rules
    const char *script;              // its name; NULL for the demo
    const indexed_source *source;    // NULL for the demo too
    const char *engine, *trouble;    // as in subject_state
    double slowdown;                 // likewise
    double speed;                    // 1 unless in slow motion
    const work_card *work;           // the latest, or NULL
    ll_time next_amount, next_slice; // what a key would inject
    ring_motion *motion;             // of the loop's marker; may be NULL
    float seconds;                   // since the last picture
    int source_scroll;               // in lines

    bool counts_span; // the metrics are those of the timeline's span, and not of the whole run
    bool ended;       // the script has nothing left to do
    bool failed, is_stopping, paused;
    bool stale;          // the file has changed, and no longer runs
    bool is_profile;     // a saved trace: there is a record, but no page or loop
    bool hides_queues;   // a real engine, which cannot tell them
    bool timeline_first; // its page stands still, and is drawn smaller to make room
    bool has_logged;
    bool is_edited; // its source panel holds the editor
    bool is_moving; // in a window or a video
    bool by_phase;  // slow motion waits as each phase begins
    bool offers_tour;
    bool no_compositor;
} live_scene;

typedef enum {
    PANEL_ALL,
    PANEL_TIMELINE,
    PANEL_PAGE,
    PANEL_LOOP,
    PANEL_WORK,
    PANEL_CONSOLE,
    PANEL_SOURCE,
} live_panel;

// Empty rectangles are left out.
typedef struct {
    rect header, page, loop, work, console, source, timeline, costliest;
    rect viewport; // the page's own corner and size; its panel may show only a part
    float page_scale;
} live_layout;

live_layout live_arrange(const live_scene *scene, rect area, live_panel only);
void paint_live(painter *p, const live_scene *scene, const live_layout *layout);

// Its parts.
void paint_live_header(painter *p, rect area, const live_scene *scene);
void paint_page_panel(painter *p, const live_layout *layout, const live_scene *scene);
void paint_loop_panel(painter *p, rect panel, const live_scene *scene);
void paint_work_panel(painter *p, rect panel, const live_scene *scene);

// "paused", "1/10 speed"; empty while time runs as usual.
label scene_pace(const live_scene *scene);
void scene_describe_loop(const live_scene *scene, lane_set lanes, loop_state *state);

// How long the running task has lasted; 0 if there is none.
static inline ll_time scene_busy(const live_scene *scene) {
    return scene->status.depth > 0 ? scene->status.open[0].busy : 0;
}
