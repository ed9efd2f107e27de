#include "app/views/steps/scene.h"

#include <stdio.h>
#include <string.h>

#include "app/views/steps/narration.h"
#include "app/views/steps/places.h"

// How far back to look for a line to keep in sight, or for the start of a task.
enum { FOCUS_REACH = 50 };

// A task goes on under its own name after the microtasks that ran inside it.
static const char *name_of_turn(const journal *journal, size_t turn) {
    const journal_step *first = &journal->steps[journal->turns[turn].first];
    if (first->kind == STEP_REPEAT || first->kind == STEP_PAINT) {
        return first->kind == STEP_PAINT ? "paint" : "…";
    }
    for (size_t back = 0; back <= turn && back < FOCUS_REACH; back++) {
        const journal_step *step = &journal->steps[journal->turns[turn - back].first];
        if (step->kind == STEP_START && step->item == first->item) {
            return steps_short_name(step->name);
        }
    }
    return "";
}

static void scene_fill_segments(const journal *journal, steps_run *run) {
    run->segment_count = 0;
    // Of more turns than there is room for, each segment takes the look of its first.
    size_t least = journal->turn_count > STEPS_MOST_SEGMENTS
                       ? journal->step_count / (STEPS_MOST_SEGMENTS / 2 - 1) + 1
                       : 1;
    for (size_t i = 0; i < journal->turn_count; i++) {
        journal_turn turn = journal->turns[i];
        const journal_step *step = &journal->steps[turn.first];
        steps_segment *last = &run->segments[run->segment_count - (run->segment_count > 0)];
        if (run->segment_count == 0 || last->end - last->first >= least || turn.count >= least) {
            last = &run->segments[run->segment_count++];
            *last = (steps_segment){turn.first, 0, lane_hue(step->lane), name_of_turn(journal, i)};
        }
        last->end = turn.first + turn.count;
    }
}

static extent painted_extent(const journal *journal) {
    extent size = {0, 0};
    for (const draw_list *list = journal->pictures;
         list && list < journal->pictures + journal->picture_count; list++) {
        for (size_t i = 0; i < list->count; i++) {
            rect box = list->items[i].rect;
            // What spans the page is ground, and may be cut off.
            if (box.w < list->size.w * 0.8F) {
                size.w = fmaxf(size.w, fminf(rect_right(box) + 8, list->size.w));
                size.h = fmaxf(size.h, fminf(rect_bottom(box) + 8, list->size.h));
            }
        }
    }
    return size;
}

void scene_fill_run(const journal *journal, steps_run *run) {
    memset(run->peaks, 0, sizeof run->peaks);
    for (unsigned lane = 0; lane < LANE_COUNT; lane++) {
        // Lanes seldom peak together, so one that shares a place adds a single row.
        size_t peak = journal_peak(journal, lane);
        if (peak > 0 && place_of(lane) != PLACE_COUNT) {
            size_t *most = &run->peaks[place_of(lane)];
            *most = peak > *most ? peak + (*most > 0) : *most + (*most < 3);
        }
    }
    for (size_t i = 1; i < journal->frame_count; i++) {
        size_t *peak = &run->peaks[PLACE_STACK];
        *peak = journal->frames[i].depth > *peak ? journal->frames[i].depth : *peak;
    }
    for (steps_place place = 0; place < PLACE_COUNT; place++) {
        run->peaks[place] += run->peaks[place] == 0 && place_is_shown(journal, place);
    }
    run->console_peak = journal->line_count;
    run->has_page = journal->has_page;
    run->has_phases = journal->is_node;
    run->page_content = painted_extent(journal);
    run->stack_note = journal->sees_calls ? NULL : "at host calls";
    run->step_count = journal->step_count;
    scene_fill_segments(journal, run);
}

// The bottom frame is the item that is running, and so has its id.
static void scene_fill_stack(const journal *journal, const journal_step *step, steps_list *list) {
    list->count = journal->frames[step->frame].depth;
    list->listed = 0;
    for (uint32_t index = step->frame; index; index = journal->frames[index].caller) {
        const journal_frame *frame = &journal->frames[index];
        if (list->listed == STEPS_LISTED - 1 && frame->caller) {
            continue;
        }
        steps_item *item = &list->items[list->listed++];
        *item = (steps_item){.id = (uint64_t)(frame->depth - 1) << 32 | step->item,
                             .hue = lane_hue(step->lane),
                             .name = frame->name,
                             .line = frame->line};
        if (frame->line && !frame->is_host) {
            item->remark = item->brief_remark = label_of("line %u", frame->line);
        }
    }
    // What runs no script, such as rendering, is the host's own frame.
    if (list->count == 0 && step->kind == STEP_START) {
        list->count = list->listed = 1;
        list->items[0] =
            (steps_item){.id = step->item, .hue = lane_hue(step->lane), .name = step->name};
    }
}

static hue hue_of(const journal_stay *stay) {
    if (stay->lane >= LL_QUEUE_COUNT) {
        return stay->lane == LANE_PROMISE ? HUE_MICROTASK : HUE_TASK;
    }
    return lane_hue(stay->lane);
}

static void scene_fill_state(const journal *journal, size_t step, steps_state *state) {
    state->line = journal->steps[step].line;
    scene_fill_stack(journal, &journal->steps[step], &state->lists[PLACE_STACK]);
    for (steps_place place = PLACE_STACK + 1; place < PLACE_COUNT; place++) {
        place_contents contents = place_list(journal, place, step, STEPS_LISTED);
        steps_list *list = &state->lists[place];
        list->count = contents.count;
        list->listed = contents.listed;
        for (size_t i = 0; i < contents.listed; i++) {
            const journal_stay *stay = contents.stays[i];
            list->items[i] = (steps_item){stay->item.id,
                                          hue_of(stay),
                                          stay->item.name,
                                          stay->item.line,
                                          stay->from == step && step > 0,
                                          place_remark(journal, stay, step, false),
                                          place_remark(journal, stay, step, true)};
        }
    }
}

static void scene_fill_console(const journal *journal, size_t step, steps_scene *scene) {
    size_t end = journal->steps[step].logged;
    size_t old = step > 0 ? journal->steps[step - 1].logged : 0;
    size_t first = end > STEPS_CONSOLE_LINES ? end - STEPS_CONSOLE_LINES : 0;
    scene->console_count = end - first;
    scene->console_fresh = old > first ? old - first : 0;
    for (size_t i = first; i < end; i++) {
        ll_log_line *line = &scene->console[i - first];
        const char *text = journal_line_text(journal, i);
        line->level = journal->lines[i].level;
        snprintf(line->text, sizeof line->text, "%.*s", (int)sizeof line->text - 1, text);
        if (strnlen(text, sizeof line->text) == sizeof line->text) {
            utf8_end_in_ellipsis(line->text, sizeof line->text);
        }
    }
}

void scene_fill_step(const journal *journal, size_t step, size_t from, steps_scene *scene) {
    const journal_step *now = &journal->steps[step];
    scene->step = step;
    scene->time = now->time;
    scene->phase = now->phase;
    scene->headline = narrate_step(journal, step);
    scene->hue = now->item ? lane_hue(now->lane) : scene->headline.hue;
    scene->page = now->picture ? &journal->pictures[now->picture - 1] : NULL;
    scene->focus_line = 0;
    for (size_t back = 0; back <= step && back < FOCUS_REACH && !scene->focus_line; back++) {
        scene->focus_line = journal->steps[step - back].line;
    }
    scene_fill_state(journal, step, &scene->now);
    scene_fill_state(journal, from, &scene->before);
    scene_fill_console(journal, step, scene);
}
