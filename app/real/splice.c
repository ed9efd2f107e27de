#include "app/real/splice.h"

#include <stdlib.h>
#include <string.h>

#include "loop/calls.h"
#include "loop/memory.h"
#include "loop/metrics.h"

// What is copied from one record: whatever begins in the range.
typedef struct {
    ll_record *record;
    ll_range range;
} part;

static bool begins_in(const part *part, ll_time start) {
    return start >= part->range.from && start < part->range.to;
}

static const char *copy_name(ll_record *record, const char *name) {
    return name ? ll_record_intern(record, name) : NULL;
}

// ---- Tracks

typedef struct {
    ll_track *target;
    ll_spans lanes[LL_TRACK_DEPTH];
    size_t next[LL_TRACK_DEPTH];
} span_copier;

// One span would pass for a long task, so a few short ones take as much time between them.
static void copy_folded(ll_track *target, ll_span span) {
    ll_time pieces = ll_time_min(span.count, span.busy / LL_MS + 1);
    ll_time first = span.start;
    for (ll_time i = 0; i < pieces; i++) {
        span.start = first + (span.end - first) / pieces * i;
        ll_track_begin(target, &span);
        ll_track_end(target, span.start + span.busy / pieces);
    }
}

static void copy_spans_within(span_copier *copier, size_t depth, ll_time from, ll_time to) {
    const ll_spans *lane = &copier->lanes[depth];
    for (size_t *next = &copier->next[depth]; *next < lane->count && lane->items[*next].start < to;
         ++*next) {
        ll_span span = lane->items[*next];
        if (span.start < from) {
            continue;
        }
        span.name = copy_name(ll_track_record(copier->target), span.name);
        if (span.folded) {
            copy_folded(copier->target, span);
            continue;
        }
        ll_track_begin(copier->target, &span);
        ll_track_count(copier->target, span.count);
        if (depth + 1 < LL_TRACK_DEPTH) {
            copy_spans_within(copier, depth + 1, span.start, span.end);
        }
        if (!span.open || ll_track_role_of(copier->target) != LL_TRACK_MAIN) {
            ll_track_end(copier->target, span.end);
        }
    }
}

static const ll_stack *copy_stack(ll_record *record, const ll_stack *stack) {
    if (!stack) {
        return NULL;
    }
    return ll_record_stack(record, copy_stack(record, stack->caller),
                           ll_record_function(record, stack->function));
}

static void copy_stacks(ll_track *target, ll_track *source, ll_range range) {
    if (!ll_track_has_stacks(source)) {
        return;
    }
    ll_samples samples = ll_track_samples(source, range);
    for (size_t i = 0; i < samples.count; i++) {
        ll_track_set_stack(target, samples.items[i].start,
                           copy_stack(ll_track_record(target), samples.items[i].stack));
    }
    ll_track_set_stack(target, range.to, NULL);
    free(samples.items);
}

static void copy_track(ll_track *target, ll_track *source, const part *part) {
    span_copier copier = {target};
    // Long tasks are kept for longer than other spans.
    ll_time kept_from = ll_time_max(ll_track_kept_from(source), part->range.from);
    if (source == ll_record_main_track(part->record)) {
        copier.lanes[0] = ll_record_long_tasks(part->record, part->range);
        copy_spans_within(&copier, 0, part->range.from, kept_from);
        free(copier.lanes[0].items);
        copier.next[0] = 0;
    }
    for (size_t depth = 0; depth < LL_TRACK_DEPTH; depth++) {
        copier.lanes[depth] = ll_track_read(source, depth, part->range);
    }
    copy_spans_within(&copier, 0, kept_from, part->range.to);
    for (size_t depth = 0; depth < LL_TRACK_DEPTH; depth++) {
        free(copier.lanes[depth].items);
    }
    copy_stacks(target, source, part->range);
}

static bool is_namesake(const ll_track *a, const ll_track *b) {
    return ll_track_role_of(a) == ll_track_role_of(b) &&
           strcmp(ll_track_name(a), ll_track_name(b)) == 0;
}

// A worker goes on in the track that it had: the one with its name, and its place among those.
static ll_track *matching_track(ll_record *record, ll_record *from, size_t index) {
    ll_track *source = ll_record_track(from, index);
    if (source == ll_record_main_track(from) && ll_record_main_track(record)) {
        return ll_record_main_track(record);
    }
    size_t earlier = 0;
    for (size_t i = 0; i < index; i++) {
        earlier += is_namesake(ll_record_track(from, i), source);
    }
    ll_track *track = NULL;
    for (size_t i = 0; (track = ll_record_track(record, i)); i++) {
        if (is_namesake(track, source) && earlier-- == 0) {
            return track;
        }
    }
    return ll_record_open_track(record, ll_track_role_of(source), ll_track_name(source));
}

static void copy_tracks(ll_record *record, const part *part) {
    ll_track *source = NULL;
    for (size_t i = 0; (source = ll_record_track(part->record, i)); i++) {
        copy_track(matching_track(record, part->record, i), source, part);
    }
}

// ---- Frames, and the work that they count for

typedef struct {
    ll_record *record;
    ll_works
        works; // `started` is cleared once the record has been told, and `how` once it has ended
    size_t first_going;
    ll_time frames_end;
} frame_copier;

// Tells the record of the work that began by `start`, and of the work that ended before `end`. So
// a frame counts for a work if all of it lies within.
static void copy_work_before(frame_copier *copier, ll_time start, ll_time end) {
    ll_work *works = copier->works.items;
    for (size_t i = copier->first_going; i < copier->works.count; i++) {
        ll_work *work = &works[i];
        if (work->started && (work->start <= start || work->end < end)) {
            ll_record_start_work(copier->record, i, work->start);
            work->started = false;
        }
        if (work->how && work->end < end) {
            ll_record_end_work(copier->record, i, work->end, work->stopped);
            work->how = NULL;
        }
        if (!work->how && i == copier->first_going) {
            copier->first_going++;
        }
    }
}

// A frame that is presented in the middle of a task was made before it.
static bool is_inside_task(ll_record *record, ll_frame_run frame) {
    ll_spans tasks = ll_record_long_tasks(record, (ll_range){frame.start, frame.end, frame.end, 0});
    bool is_inside =
        tasks.count > 0 && tasks.items->start <= frame.start && tasks.items->end >= frame.end;
    free(tasks.items);
    return is_inside;
}

static void copy_frame(frame_copier *copier, ll_frame_run frame) {
    // Idle time is not kept, but it is what ends a gap.
    if (frame.start - copier->frames_end > (frame.end - frame.start) / 2) {
        ll_record_add_frames(copier->record,
                             (ll_frame_run){copier->frames_end, frame.start, 1, LL_FRAME_IDLE});
    }
    copy_work_before(copier, frame.start, frame.end);
    if (frame.outcome == LL_FRAME_PRESENTED && !is_inside_task(copier->record, frame)) {
        ll_record_commit(copier->record);
    }
    ll_record_add_frames(copier->record, frame);
    copier->frames_end = frame.end;
}

static void copy_frames(frame_copier *copier, const part *part) {
    ll_frame_runs runs = ll_record_frames(part->record, part->range);
    for (const ll_frame_run *run = runs.items; run < runs.items + runs.count; run++) {
        ll_time count = (ll_time)run->count;
        for (ll_time i = 0; i < count; i++) {
            ll_time start = run->start + (run->end - run->start) * i / count;
            ll_time end = run->start + (run->end - run->start) * (i + 1) / count;
            if (begins_in(part, start) && end > copier->frames_end) {
                start = ll_time_max(start, copier->frames_end);
                copy_frame(copier, (ll_frame_run){start, end, 1, run->outcome});
            }
        }
    }
    free(runs.items);
}

// Returns how many works were copied.
static size_t copy_frames_and_work(ll_record *record, const part *live, const part *exact) {
    ll_range whole = {0, LL_NEVER, exact->range.to, 0};
    frame_copier copier = {record, ll_record_works(live->record, whole)};
    for (size_t i = 0; i < copier.works.count; i++) {
        ll_record_add_work(record, &copier.works.items[i]);
        ll_record_add_progress(record, i, copier.works.items[i].done);
    }
    copy_frames(&copier, live);
    copy_frames(&copier, exact);
    copy_work_before(&copier, LL_NEVER, LL_NEVER);
    free(copier.works.items);
    return copier.works.count;
}

// ---- The rest

static void copy_interactions(ll_record *record, const part *part, uint64_t *gesture) {
    ll_interactions inputs = ll_record_interactions(part->record, part->range);
    for (ll_interaction *input = inputs.items; input < inputs.items + inputs.count; input++) {
        if (!begins_in(part, input->at) || input->handled >= part->range.now) {
            continue;
        }
        input->name = copy_name(record, input->name);
        input->gesture = --*gesture;
        uint64_t id = ll_record_add_input(record, input);
        ll_record_start_input(record, id, input->started);
        // The first call settles when it was painted, and the second when it was handled.
        ll_record_finish_input(record, id, ll_time_min(input->painted, part->range.now), false);
        ll_record_finish_input(record, id, input->handled, true);
    }
    free(inputs.items);
}

static void copy_measures(ll_record *record, const part *part) {
    for (size_t lane = 0; lane < ll_record_measure_use(part->record).lanes; lane++) {
        ll_spans measures = ll_record_measures(part->record, lane, part->range);
        for (const ll_span *span = measures.items; span < measures.items + measures.count; span++) {
            if (begins_in(part, span->start)) {
                ll_record_add_measure(record, span->name ? span->name : "measures", span->start,
                                      span->end);
            }
        }
        free(measures.items);
    }
}

static void copy_screenshots_and_console(ll_record *record, ll_record *live) {
    ll_screenshot shot;
    for (size_t i = 0; (shot = ll_record_screenshot(live, i)).jpeg; i++) {
        ll_record_add_screenshot(record, shot.at, shot.jpeg, shot.length);
        free(shot.jpeg);
    }
    ll_log_lines lines = ll_record_last_lines(live, SIZE_MAX);
    for (ll_log_line *line = lines.items; line < lines.items + lines.count; line++) {
        size_t length = strlen(line->text);
        line->text[length] = '\n';
        ll_record_log(record, line->at, line->level, line->text, length + 1);
    }
    free(lines.items);
}

ll_record *splice_records(ll_record *live, ll_record *exact, ll_time from, ll_time to,
                          uint64_t *works_dropped) {
    ll_record *record = ll_record_create(LL_RECORD_LIVE);
    const part parts[] = {{live, {0, from, to, 0}}, {exact, {from, to, to, 0}}};
    uint64_t gesture = 0; // counted down, to stay clear of those that the caller goes on with
    for (size_t i = 0; i < LL_COUNT(parts); i++) {
        copy_tracks(record, &parts[i]);
        copy_measures(record, &parts[i]);
    }
    size_t works = copy_frames_and_work(record, &parts[0], &parts[1]);
    *works_dropped = ll_record_metrics(live, to).works - works;
    for (size_t i = 0; i < LL_COUNT(parts); i++) {
        copy_interactions(record, &parts[i], &gesture);
    }
    copy_screenshots_and_console(record, live);
    return record;
}
