#include "app/model/steps/recording.h"

#include <stdlib.h>
#include <string.h>

#include "app/base/background.h"
#include "app/base/file_name.h"
#include "app/model/page/abandon.h"
#include "app/model/steps/recorder.h"
#include "loop/memory.h"
#include "render/backend/fonts.h"

// How long after its last input a script may go on running tasks; see recorder_count_task().
#define HORIZON (60 * LL_SECOND)
// For each run, against what no count catches: slow built-ins, and workers.
#define WALL_LIMIT (20 * LL_SECOND * SANITIZER_SLOWDOWN)
#define STALL_LIMIT (5 * LL_SECOND * SANITIZER_SLOWDOWN)
#define WATCH_INTERVAL (5 * LL_MS)

enum { PREVIEW_WEIGHT = 100 };

struct recording {
    recording_setup setup;
    background *background;
    atomic_bool cancelled;
    ll_time give_up; // on the present run, in wall time
    fonts *fonts;
    reference_run reference;
    journal *journal;
};

static bool advance(recording *self, recorder *recorder, page *page, ll_time until) {
    // An input waits for its time, however slow the script is.
    bool is_end = until > self->setup.duration;
    ll_time time = ll_clock_now(page_clock(page));
    ll_time moved_at = ll_wall_now();
    while (!recorder->ending && !page_keep_pace(page, until, WATCH_INTERVAL)) {
        if (ll_clock_now(page_clock(page)) != time) {
            time = ll_clock_now(page_clock(page));
            moved_at = ll_wall_now();
        } else if (!is_end && ll_wall_now() - moved_at > STALL_LIMIT) {
            recorder_end(recorder, RECORDER_STALLED);
        }
        if (is_end && page_has_worked_until(page, until)) {
            recorder_end(recorder, RECORDER_REAL_TIME_IS_UP);
        }
        const char *reason = RECORDER_TOO_SLOW;
        if (recorder_was_too_slow(self->reference.cut) &&
            recorder->events == self->reference.count) {
            // All that is left is the work in which the reference run gave up.
            self->give_up = ll_time_min(self->give_up, ll_wall_now() + self->setup.wall_limit / 80);
            reason = self->reference.cut;
        }
        if (self->cancelled || ll_wall_now() > self->give_up) {
            recorder_end(recorder, reason);
        }
    }
    return !recorder->ending;
}

// Once the reference run has met a limit in endless work, there is no need to do all of that again.
// A tenth of what followed its last task, log or input shows as much.
static ll_time enough_after_reference(const recording *self) {
    const reference_run *reference = &self->reference;
    if (!reference->busy_until) {
        return LL_NEVER;
    }
    ll_time last = reference->count ? reference->events[reference->count - 1].time : 0;
    for (size_t i = 0; i < self->setup.input_count; i++) {
        ll_time at = self->setup.inputs[i].at;
        if (at < reference->busy_until) {
            last = ll_time_max(last, at);
        }
    }
    return last + ll_time_max(0, reference->busy_until - last) / 10;
}

static void drive(recording *self, recorder *recorder, page *page) {
    const recording_setup *setup = &self->setup;
    self->give_up = ll_wall_now() + self->setup.wall_limit;
    ll_time end = ll_time_min(setup->duration, enough_after_reference(self));
    recorder->clock = page_clock(page);
    for (size_t i = 0; i < setup->input_count && setup->inputs[i].at <= end; i++) {
        // As in any run, no input overtakes the script.
        if (advance(self, recorder, page, ll_time_max(1, setup->inputs[i].at))) {
            page_post_input(page, &setup->inputs[i].input, setup->inputs[i].at, false);
        }
    }
    advance(self, recorder, page, ll_time_after(end, 1));
    bool is_done = end == LL_NEVER || page_is_over(page) || ll_clock_is_quiet(page_clock(page));
    const char *cut = end < setup->duration ? self->reference.cut : RECORDER_TIME_IS_UP;
    recorder_end(recorder, is_done ? RECORDER_DONE : cut);
}

// A page that is never painted again may still be there to be clicked.
static bool uses_page(const recording *self) {
    static const char *const signs[] = {"document", "button", "click"};
    bool uses = syntax_is_html(self->setup.source->text) || self->reference.changes_page ||
                self->setup.input_count > 0;
    for (size_t i = 0; i < LL_COUNT(signs); i++) {
        uses |= strstr(self->setup.source->text, signs[i]) != NULL;
    }
    return uses && self->setup.rules == SCRIPT_BROWSER;
}

static journal *run(recording *self, record_level level) {
    const recording_setup *setup = &self->setup;
    recorder *recorder = ll_alloc(1, sizeof *recorder);
    recorder_open(recorder, level, &self->reference);
    recorder->weight = setup->is_preview ? PREVIEW_WEIGHT : 1;
    recorder->script_name = name_without_folder(setup->source->name);
    recorder->writer.journal->is_node = setup->rules == SCRIPT_NODE;
    recorder->writer.journal->is_html = syntax_is_html(setup->source->text);
    recorder->writer.journal->has_page = uses_page(self);
    if (setup->duration == LL_NEVER) {
        recorder->horizon =
            HORIZON + (setup->input_count ? setup->inputs[setup->input_count - 1].at : 0);
    }
    page *page = page_create(&(page_setup){.content = setup->content,
                                           .config = setup->source,
                                           .hz = setup->hz,
                                           .viewport = setup->viewport,
                                           .theme = setup->theme,
                                           .ruler = fonts_ruler(self->fonts),
                                           .watcher = &recorder->watcher});
    int status = STATUS_FAILED;
    if (page) {
        drive(self, recorder, page);
        status = page_status(page);
        page_destroy(page);
    }
    journal *journal = recorder_close(recorder, status);
    free(recorder);
    return journal;
}

static void record(void *context) {
    recording *self = context;
    self->fonts = fonts_create();
    run(self, RECORD_REFERENCE);
    if (!self->cancelled && !self->setup.without_probes) {
        self->journal = run(self, RECORD_PROBES);
    }
    if (!self->cancelled && !self->journal) {
        self->journal = run(self, RECORD_HOST_CALLS);
    }
    reference_run_free(&self->reference);
    fonts_destroy(self->fonts);
}

static void release(void *context) {
    recording *self = context;
    journal_destroy(self->journal);
    script_free((script_source *)self->setup.source);
    free((void *)self->setup.inputs);
    free(self);
}

recording *recording_start(const recording_setup *setup) {
    recording *self = ll_alloc(1, sizeof *self);
    timed_input *inputs = ll_alloc(setup->input_count + 1, sizeof *inputs);
    for (size_t i = 0; i < setup->input_count; i++) {
        inputs[i] = setup->inputs[i];
    }
    self->setup = *setup;
    self->setup.inputs = inputs;
    if (!setup->wall_limit) {
        self->setup.wall_limit = WALL_LIMIT;
    }
    self->setup.source = source_copy(setup->source);
    self->background = background_start(record, release, self);
    return self;
}

bool recording_wait(recording *self, ll_time patience) {
    return background_wait(self->background, patience);
}

journal *recording_finish(recording *self) {
    journal *journal = NULL;
    if (recording_wait(self, 0)) {
        journal = self->journal;
        self->journal = NULL;
    }
    self->cancelled = true;
    background_release(self->background);
    return journal;
}
