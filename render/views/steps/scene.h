// The step view: one step of a script's run, with everything that waits for its turn.
#pragma once

#include "loop/record.h"
#include "loop/status.h"
#include "render/views/loop/ring.h"
#include "render/views/widgets/frame.h"
#include "render/views/widgets/source.h"

// Where an item can be seen.
typedef enum {
    PLACE_STACK,
    PLACE_WAITING,
    PLACE_PROMISES, // each with the reactions that wait for it
    PLACE_TICKS,
    PLACE_MICROTASKS,
    PLACE_TASKS,
    PLACE_FRAME,
    PLACE_IDLE,
    PLACE_COUNT,
} steps_place;

extern const char *const steps_place_titles[PLACE_COUNT];

typedef enum {
    STEPS_ALL,
    STEPS_SOURCE,
    STEPS_STACK,
    STEPS_QUEUES,
    STEPS_CONSOLE,
    STEPS_PAGE,
    STEPS_TIMELINE,
} steps_panel;

enum { STEPS_LISTED = 16, STEPS_CONSOLE_LINES = 40, STEPS_MOST_SEGMENTS = 400 };

typedef struct {
    uint64_t id; // the same from step to step, wherever the item is
    hue hue;
    const char *name;
    uint32_t line; // in the file that is shown; else 0
    bool is_new;   // here
    label remark, brief_remark;
    label call;     // if not empty, its name with its arguments
    bool is_nested; // under the item before
} steps_item;

// A queue's next, or the stack's top, comes first. The stack's bottom frame is always the last.
typedef struct {
    size_t count;
    size_t listed;
    steps_item items[STEPS_LISTED];
} steps_list;

typedef struct {
    steps_list lists[PLACE_COUNT];
    uint32_t line;
} steps_state;

// Steps, on the scrubber, in which one thing runs.
typedef struct {
    size_t first, end;
    hue hue;
    const char *name;
} steps_segment;

// What holds for the whole run, so that nothing jumps about from step to step.
typedef struct {
    const char *title; // of the script's own file
    const indexed_source *source;
    const indexed_source *busiest; // the file that most steps are in, which the layout is for
    size_t peaks[PLACE_COUNT];     // the most items in each place; 0 leaves it out
    size_t console_peak;
    bool has_page;
    extent page_content;
    const char *stack_note; // may be NULL
    size_t step_count;
    steps_segment segments[STEPS_MOST_SEGMENTS];
    size_t segment_count;
} steps_run;

typedef struct {
    const steps_run *run;
    const char *title; // of the file that the step is in; both are NULL for the script's own
    const indexed_source *source;
    size_t step;
    ll_time time;
    ring_state ring;
    loop_place place_before;
    headline headline;
    hue hue; // of what is running
    steps_state now, before;
    float glide;         // from `before`, at 0, to `now`, at 1
    uint32_t focus_line; // stays in sight
    int scroll;          // lines from there
    ll_log_line console[STEPS_CONSOLE_LINES];
    size_t console_count, console_fresh;
    const draw_list *page; // NULL before its first paint
    bool hides_future;
    label pace; // while it plays
} steps_scene;

// A panel that is not shown is empty.
typedef struct {
    rect header, source, loop, places[PLACE_COUNT], console, page, timeline;
    rect bar;      // of the scrubber
    rect viewport; // where the page is drawn
    float page_scale;
    float item_size; // of their text
    float title_size;
} steps_layout;

steps_layout steps_arrange(const steps_run *run, rect area, steps_panel panel);
void paint_steps(painter *p, const steps_scene *scene, const steps_layout *layout);
// The step that a place on the scrubber stands for.
size_t steps_at(const steps_run *run, const steps_layout *layout, float x);

// ---- The view's own parts

// The room under a panel's title, which is tighter than in other views: there are many here.
rect steps_panel_room(rect panel);
rect paint_steps_panel(painter *p, const steps_layout *layout, rect panel, const char *title,
                       const char *remark);
float steps_item_pitch(float size);
void paint_places(painter *p, const steps_scene *scene, const steps_layout *layout);
void paint_scrubber(painter *p, const steps_scene *scene, const steps_layout *layout);
