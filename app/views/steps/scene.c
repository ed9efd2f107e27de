#include "app/views/steps/scene.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "app/views/steps/narration.h"
#include "app/views/steps/places.h"
#include "app/views/steps/ring.h"
#include "loop/memory.h"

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
            return step->name;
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

// 0 for a line of another file than the one that is shown.
static uint32_t shown_line(uint32_t line, uint32_t file) {
    return journal_file_number(line) == file ? journal_line_number(line) : 0;
}

// The bottom frame is the item that is running, and so has its id.
static void scene_fill_stack(const journal *journal, const journal_step *step, uint32_t file,
                             steps_list *list) {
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
                             .line = shown_line(frame->line, file),
                             .call = place_call(frame)};
        if (frame->is_library) {
            item->remark = item->brief_remark = label_of("library");
        } else if (frame->line && !frame->is_host) {
            item->remark = item->brief_remark =
                place_of_line(journal, item->line ? item->line : frame->line);
        }
        if (frame->arguments && strpbrk(frame->name, "(=")) {
            item->brief_remark = label_of("(%s)", frame->arguments);
            item->remark = label_of("%s, %s", item->brief_remark.text, item->remark.text);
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

static steps_item item_of(const journal *journal, const journal_stay *stay, size_t step,
                          uint32_t file) {
    return (steps_item){.id = stay->item.id,
                        .hue = hue_of(stay),
                        .name = stay->item.name,
                        .line = shown_line(stay->item.line, file),
                        .is_new = stay->from == step && step > 0,
                        .remark = place_remark(journal, stay, step, false),
                        .brief_remark = place_remark(journal, stay, step, true)};
}

static void add_item(steps_list *list, steps_item item) {
    list->count++;
    if (list->listed < STEPS_LISTED) {
        list->items[list->listed++] = item;
    }
}

static steps_item item_of_promise(const journal *journal, uint32_t number, size_t step) {
    static const hue hues[] = {[SETTLED_FULFILLED] = HUE_GOOD, [SETTLED_REJECTED] = HUE_BAD};
    const journal_promise *promise = journal_promise_of(journal, number);
    return (steps_item){.id = UINT64_C(1) << 63 | number,
                        .hue = promise->settled <= step ? hues[promise->settlement] : HUE_NEUTRAL,
                        .name = promise->name,
                        .is_new = promise->seen == step || promise->settled == step,
                        .remark = place_promise_state(promise, step, false),
                        .brief_remark = place_promise_state(promise, step, true)};
}

// Moves each reaction whose promise is listed from `waiting` to under that promise.
static void scene_fill_promises(const journal *journal, size_t step, uint32_t file,
                                place_contents *waiting, steps_list *list) {
    promise_list promises = place_promises(journal, step);
    list->listed = 0;
    list->count = promises.count - promises.listed;
    for (size_t i = 0; i < promises.listed; i++) {
        add_item(list, item_of_promise(journal, promises.numbers[i], step));
        size_t kept = 0;
        for (size_t at = 0; at < waiting->listed; at++) {
            const journal_stay *stay = waiting->stays[at];
            if (stay->lane != LANE_PROMISE || stay->item.promise != promises.numbers[i]) {
                waiting->stays[kept++] = stay;
                continue;
            }
            steps_item reaction = item_of(journal, stay, step, file);
            reaction.is_nested = true;
            reaction.remark = reaction.brief_remark;
            if (stay->item.kind != stay->item.name && stay->item.line) {
                reaction.remark = label_of("%s, %s", stay->item.kind, reaction.brief_remark.text);
            }
            add_item(list, reaction);
            waiting->count--;
        }
        waiting->listed = kept;
    }
}

static void scene_fill_state(const journal *journal, size_t step, uint32_t file,
                             steps_state *state) {
    state->line = shown_line(journal->steps[step].line, file);
    scene_fill_stack(journal, &journal->steps[step], file, &state->lists[PLACE_STACK]);
    for (steps_place place = PLACE_STACK + 1; place < PLACE_COUNT; place++) {
        if (place == PLACE_PROMISES) {
            continue;
        }
        place_contents contents = place_list(journal, place, step, PLACE_MOST_LISTED);
        if (place == PLACE_WAITING) {
            scene_fill_promises(journal, step, file, &contents, &state->lists[PLACE_PROMISES]);
        }
        steps_list *list = &state->lists[place];
        list->count = contents.count;
        list->listed = contents.listed < STEPS_LISTED ? contents.listed : STEPS_LISTED;
        for (size_t i = 0; i < list->listed; i++) {
            list->items[i] = item_of(journal, contents.stays[i], step, file);
        }
    }
}

// The step's own line, or else the nearest before it, or else after it.
static uint32_t line_in_focus(const journal *journal, size_t step) {
    for (size_t back = 0; back <= step && back < FOCUS_REACH; back++) {
        if (journal->steps[step - back].line) {
            return journal->steps[step - back].line;
        }
    }
    for (size_t next = step; next < journal->step_count && next < step + FOCUS_REACH; next++) {
        if (journal->steps[next].line) {
            return journal_line_in(journal_file_number(journal->steps[next].line), 0);
        }
    }
    return 0;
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
    scene->ring = ring_at_step(journal, step);
    scene->place_before = ring_at_step(journal, from).place;
    scene->headline = narrate_step(journal, step);
    scene->hue = now->item ? lane_hue(now->lane) : scene->headline.hue;
    scene->page = now->picture ? &journal->pictures[now->picture - 1] : NULL;
    uint32_t focus = line_in_focus(journal, step);
    const journal_file *file = journal_file_of(journal, focus);
    scene->title = file ? file->name : NULL;
    scene->source = file ? &file->source : NULL;
    scene->focus_line = journal_line_number(focus);
    scene_fill_state(journal, step, journal_file_number(focus), &scene->now);
    scene_fill_state(journal, from, journal_file_number(focus), &scene->before);
    scene_fill_console(journal, step, scene);
}

static const indexed_source *source_of(const journal *journal, uint32_t line,
                                       const steps_run *run) {
    const journal_file *file = journal_file_of(journal, line);
    return file ? &file->source : run->source;
}

static uint32_t busiest_file(const journal *journal) {
    size_t steps[JOURNAL_MOST_FILES + 1] = {0};
    uint32_t busiest = 0;
    for (size_t i = 0; i < journal->step_count; i++) {
        uint32_t file = journal_file_number(journal->steps[i].line);
        steps[file] += journal->steps[i].line != 0;
        if (steps[file] > steps[busiest]) {
            busiest = file;
        }
    }
    return busiest;
}

// A reaction is shown under its promise, so Waiting may have nothing left. Some steps stand for
// all.
static void find_promise_peaks(const journal *journal, steps_run *run) {
    enum { SAMPLES = 300 };
    run->peaks[PLACE_PROMISES] = run->peaks[PLACE_WAITING] = 0;
    steps_state *state = ll_alloc(1, sizeof *state);
    for (size_t step = 0; step < journal->step_count; step += journal->step_count / SAMPLES + 1) {
        scene_fill_state(journal, step, 0, state);
        for (steps_place place = PLACE_WAITING; place <= PLACE_PROMISES; place++) {
            if (state->lists[place].count > run->peaks[place]) {
                run->peaks[place] = state->lists[place].count;
            }
        }
    }
    free(state);
    bool was_sampled = journal->step_count >= SAMPLES;
    run->peaks[PLACE_WAITING] += run->peaks[PLACE_WAITING] == 0 && was_sampled;
}

static bool queues_anything(const journal *journal) {
    size_t items = 0;
    for (unsigned lane = 0; lane < LANE_COUNT; lane++) {
        items += journal_peak(journal, lane);
    }
    size_t starts = 0;
    for (size_t i = 0; i < journal->step_count && starts < 2; i++) {
        starts += journal->steps[i].kind == STEP_START;
    }
    return items > 1 || starts > 1;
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
    run->peaks[PLACE_STACK] += run->peaks[PLACE_STACK] == 0;
    if (!queues_anything(journal)) {
        run->peaks[PLACE_TASKS] = 0; // but for the script itself, before it starts
    }
    if (journal->promise_count > 0) {
        find_promise_peaks(journal, run);
    }
    run->busiest = source_of(journal, journal_line_in(busiest_file(journal), 0), run);
    run->console_peak = journal->line_count;
    run->has_page = journal->has_page;
    run->page_content = painted_extent(journal);
    run->stack_note = journal->sees_calls ? NULL : "at host calls";
    run->step_count = journal->step_count;
    scene_fill_segments(journal, run);
}
