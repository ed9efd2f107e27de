// Where the panels go. It depends on the run as a whole and never on the step, so nothing but the
// items ever moves.
#include "loop/memory.h"
#include "render/views/steps/scene.h"

static const float TITLE = 32, PADDING = 12, FOOT = 8;
static const float LOOP_HEIGHT = 148, LEAST_LOOP_HEIGHT = 112, LEAST_LOOP_WIDTH = 236;
static const float SMALL_LOOP_WIDTH = 76;
// Below this height of the view, gaps and the scrubber shrink.
static const float CRAMPED = 520;

enum { MOST_WANTED = 7 };

rect steps_panel_room(rect panel) {
    rect_cut_top(&panel, TITLE);
    rect_cut_bottom(&panel, FOOT);
    return rect_inset(panel, PADDING, 0);
}

float steps_item_pitch(float size) {
    return floorf(size * 1.6F) + 4;
}

typedef struct {
    steps_place places[4];
    size_t count;
    float wanted; // rows
} column;

static float wanted_rows(const steps_run *run, steps_place place) {
    return clamp((float)run->peaks[place], place == PLACE_STACK ? 3 : 2, MOST_WANTED);
}

static column column_of(const steps_run *run, const steps_place *places, size_t count) {
    column made = {0};
    for (size_t i = 0; i < count; i++) {
        if (run->peaks[places[i]] > 0) {
            made.places[made.count++] = places[i];
            made.wanted += wanted_rows(run, places[i]);
        }
    }
    return made;
}

static void split(const steps_run *run, column columns[2]) {
    static const steps_place left[] = {PLACE_STACK, PLACE_TICKS, PLACE_MICROTASKS, PLACE_IDLE};
    static const steps_place right[] = {PLACE_PROMISES, PLACE_WAITING, PLACE_TASKS, PLACE_FRAME};
    columns[0] = column_of(run, left, LL_COUNT(left));
    columns[1] = column_of(run, right, LL_COUNT(right));
}

static float frame_height(const column *column, float gap) {
    return (TITLE + FOOT + gap) * (float)column->count - gap;
}

static float column_height(const column *column, float size, float gap) {
    return frame_height(column, gap) + column->wanted * steps_item_pitch(size);
}

static float wanted_height(const column columns[2], float size, float gap) {
    return fmaxf(column_height(&columns[0], size, gap), column_height(&columns[1], size, gap));
}

// Every panel gets a row, and what is left is shared by need.
static void stack_up(const column *column, const float *needs, rect area, float gap,
                     steps_layout *layout) {
    float row = steps_item_pitch(layout->item_size);
    float spare = fmaxf(0, area.h - frame_height(column, gap) - row * (float)column->count);
    float total = 0;
    for (size_t i = 0; i < column->count; i++) {
        total += needs[i] - 1;
    }
    for (size_t i = 0; i + 1 < column->count; i++) {
        float share = spare * (needs[i] - 1) / total;
        share = spare < total * row ? fminf(spare, row * roundf(share / row)) : floorf(share);
        layout->places[column->places[i]] = rect_cut_top(&area, TITLE + FOOT + row + share);
        rect_cut_top(&area, gap);
        spare -= share;
        total -= needs[i] - 1;
    }
    layout->places[column->places[column->count - 1]] = area;
}

// The loop has the foot of the column that needs it less, if every panel there keeps a row or two.
static void place_loop(const column columns[2], rect strips[2], float gap, steps_layout *layout) {
    size_t side =
        column_height(&columns[1], TEXT_BODY, gap) < column_height(&columns[0], TEXT_BODY, gap);
    side = side && columns[1].count > 0;
    rect *strip = &strips[side];
    float least_rows = (float)columns[side].count + 2;
    float spare = strip->h - gap - frame_height(&columns[side], gap) -
                  least_rows * steps_item_pitch(TEXT_SMALL);
    if (spare >= LEAST_LOOP_HEIGHT && strip->w >= LEAST_LOOP_WIDTH) {
        float unwanted = strip->h - gap - column_height(&columns[side], TEXT_BODY, gap);
        float height = clamp(unwanted, LEAST_LOOP_HEIGHT,
                             fmaxf(LOOP_HEIGHT, fminf(strip->h * 0.5F, strip->w * 0.6F)));
        layout->loop = rect_cut_bottom(strip, floorf(height));
        rect_cut_bottom(strip, gap);
    }
}

static void arrange_places(const steps_run *run, rect area, float gap, float largest,
                           steps_layout *layout) {
    column columns[2];
    split(run, columns);
    float width = columns[1].count > 0 ? floorf((area.w - gap) / 2) : area.w;
    rect strips[] = {rect_cut_left(&area, width), {0}};
    strips[1] = rect_cut_right(&area, width);
    if (rect_is_empty(layout->loop)) {
        place_loop(columns, strips, gap, layout);
    }
    layout->item_size = clamp(floorf(width / 16), TEXT_SMALL, largest);
    while (layout->item_size > TEXT_SMALL &&
           (column_height(&columns[0], layout->item_size, gap) > strips[0].h ||
            column_height(&columns[1], layout->item_size, gap) > strips[1].h)) {
        layout->item_size--;
    }
    // Columns of as many panels have their edges in line.
    bool are_alike = columns[0].count == columns[1].count && strips[0].h == strips[1].h;
    for (size_t side = 0; side < 2 && columns[side].count > 0; side++) {
        float needs[4] = {0};
        for (size_t i = 0; i < columns[side].count; i++) {
            needs[i] = fmaxf(wanted_rows(run, columns[side].places[i]),
                             wanted_rows(run, columns[are_alike ? !side : side].places[i]));
        }
        stack_up(&columns[side], needs, strips[side], gap, layout);
    }
}

static void arrange_outputs(const steps_run *run, rect area, float gap, steps_layout *layout) {
    if (run->has_page) {
        layout->page = rect_cut_right(&area, floorf((area.w - gap) / 2));
        rect_cut_right(&area, gap);
    }
    layout->console = area;
}

// The console and the page go under the source if it leaves room, or if the queues have none.
static void arrange_body(const steps_run *run, rect area, float gap, steps_layout *layout) {
    column columns[2];
    split(run, columns);
    float share = clamp(((float)run->busiest->columns * 10.5F + 70) / area.w, 0.42F, 0.5F);
    layout->source = rect_cut_left(&area, floorf(area.w * share));
    rect_cut_left(&area, gap);

    float lines = clamp((float)run->console_peak, run->has_page ? 4 : 2, 6);
    float outputs = floorf(fminf(TITLE + FOOT + 24 * lines, area.h * 0.32F));
    float queues = area.h - gap;
    float spare_right = queues - wanted_height(columns, TEXT_BODY, gap);
    float spare_left =
        area.h - gap - TITLE - FOOT - source_height(run->busiest, layout->source.w - 2 * PADDING);
    float panels = fmaxf((float)columns[0].count, (float)columns[1].count);
    float least = panels * (TITLE + FOOT + gap + 2 * steps_item_pitch(TEXT_SMALL)) - gap;
    bool goes_left =
        spare_left >= outputs || queues - outputs < least + (run->has_page ? LEAST_LOOP_HEIGHT : 0);
    rect *giver = goes_left ? &layout->source : &area;
    float spare = goes_left ? spare_left : spare_right;
    outputs = floorf(fmaxf(outputs, fminf(spare * 0.8F, area.h * 0.4F)));
    bool is_beside_loop = !goes_left && !run->has_page && columns[1].count > 0 &&
                          area.w >= 2 * LEAST_LOOP_WIDTH + gap && area.h >= 3 * LEAST_LOOP_HEIGHT;
    rect row = rect_cut_bottom(giver, is_beside_loop ? fmaxf(outputs, LEAST_LOOP_HEIGHT) : outputs);
    if (is_beside_loop) {
        layout->loop = rect_cut_right(&row, floorf((row.w - gap) / 2));
        rect_cut_right(&row, gap);
    }
    arrange_outputs(run, row, gap, layout);
    rect_cut_bottom(giver, gap);
    arrange_places(run, area, gap, 21, layout);
}

static void arrange_alone(const steps_run *run, rect area, steps_panel panel,
                          steps_layout *layout) {
    static const float LARGEST = 26;
    layout->item_size = clamp(floorf(area.h / 18), TEXT_SMALL, LARGEST);
    if (panel == STEPS_QUEUES) {
        arrange_places(run, area, PANEL_GAP, LARGEST, layout);
        return;
    }
    rect *const alone[] = {[STEPS_SOURCE] = &layout->source,
                           [STEPS_STACK] = &layout->places[PLACE_STACK],
                           [STEPS_CONSOLE] = &layout->console,
                           [STEPS_PAGE] = &layout->page,
                           [STEPS_TIMELINE] = &layout->timeline};
    *alone[panel] = area;
}

steps_layout steps_arrange(const steps_run *run, rect area, steps_panel panel) {
    steps_layout layout = {.title_size = 20};
    bool is_cramped = area.h < CRAMPED;
    float gap = is_cramped ? 8 : PANEL_GAP;
    if (panel == STEPS_ALL) {
        layout.header = rect_cut_top(&area, HEADER_HEIGHT);
        layout.timeline = rect_cut_bottom(&area, is_cramped ? 38 : 62);
        rect_cut_bottom(&area, gap);
        arrange_body(run, area, gap, &layout);
        layout.title_size = clamp(layout.item_size + 1, TEXT_BODY, TEXT_LARGE);
        if (rect_is_empty(layout.loop)) { // the header always has room for a bare ring
            layout.loop = rect_inset(rect_cut_right(&layout.header, SMALL_LOOP_WIDTH), 0, 3);
            rect_cut_right(&layout.header, gap);
        }
    } else {
        arrange_alone(run, area, panel, &layout);
    }
    layout.bar = rect_middle(rect_inset(layout.timeline, PADDING, 0),
                             fminf(layout.timeline.h - (is_cramped ? 14 : 26), 96));
    layout.viewport = steps_panel_room(layout.page);
    float fit = fminf(layout.viewport.w / fmaxf(1, run->page_content.w),
                      layout.viewport.h / fmaxf(1, run->page_content.h));
    layout.page_scale = clamp(fit, 0.4F, panel == STEPS_PAGE ? 2 : 1);
    return layout;
}
