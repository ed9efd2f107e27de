// Tries a script before it takes the place of one that works, so that a slip on stage costs
// nothing.
#include <stdlib.h>

#include "app/base/background.h"
#include "app/model/page/abandon.h"
#include "app/model/page/page.h"
#include "app/model/script/script.h"
#include "app/model/subject/model.h"
#include "loop/memory.h"
#include "render/backend/fonts.h"

// A script that has not failed by then is taken as good.
#define PATIENCE (80 * LL_MS * SANITIZER_SLOWDOWN)
#define PATIENCE_WHILE_COMPILING (3 * LL_SECOND)
#define FIRST_STEP (100 * LL_US)
#define LOOK_INTERVAL (10 * LL_MS)

struct model_trial {
    script_source *script;
    subject_setup setup;
    bool runs;
    char *error;
    background *background;
    atomic_bool is_cancelled;
};

static void run_first_task(const model_trial *trial, page *page) {
    ll_time give_up =
        ll_wall_now() + (trial->script->unchecked ? PATIENCE_WHILE_COMPILING : PATIENCE);
    ll_track *track = ll_record_main_track(page_record(page));
    ll_time until = FIRST_STEP;
    while (ll_track_tasks(track) == 0 && !page_is_over(page) && !trial->is_cancelled &&
           ll_wall_now() < give_up) {
        if (ll_clock_advance(page_clock(page), until, LOOK_INTERVAL)) {
            until = ll_time_min(until + until / 2, 3600 * LL_SECOND);
        }
    }
}

static char *find_error(const model_trial *trial) {
    fonts *fonts = fonts_create();
    char *messages = NULL;
    size_t length = 0;
    page_setup setup = {.content = script_content(trial->setup.rules),
                        .config = trial->script,
                        .hz = trial->setup.hz,
                        .viewport = trial->setup.viewport,
                        .theme = trial->setup.theme,
                        .ruler = fonts_ruler(fonts),
                        .err = open_memstream(&messages, &length)};
    page *page = setup.err ? page_create(&setup) : NULL;
    bool failed = false;
    if (page) {
        run_first_task(trial, page);
        failed = page_status(page) != STATUS_DONE;
        page_destroy(page);
    }
    fonts_destroy(fonts);
    if (setup.err) {
        fclose(setup.err);
    }
    if (!failed || length == 0) {
        free(messages);
        return NULL;
    }
    messages[length - 1] = '\0';
    return messages;
}

static void run_trial(void *context) {
    model_trial *trial = context;
    trial->error = script_check(trial->script, trial->setup.rules);
    if (!trial->error && trial->runs) {
        trial->error = find_error(trial);
    }
}

static void free_trial(void *context) {
    model_trial *trial = context;
    script_free(trial->script);
    free(trial->error);
    free(trial);
}

model_trial *model_trial_start(const script_source *script, const subject_setup *setup, bool runs) {
    model_trial *trial = ll_alloc(1, sizeof *trial);
    trial->script = source_copy(script);
    trial->setup = *setup;
    trial->runs = runs;
    trial->background = background_start(run_trial, free_trial, trial);
    return trial;
}

void model_trial_destroy(model_trial *trial) {
    if (trial) {
        trial->is_cancelled = true;
        background_release(trial->background);
    }
}

bool model_trial_wait(const model_trial *trial, ll_time patience) {
    return background_wait(trial->background, patience);
}

const char *model_trial_error(const model_trial *trial) {
    return trial->error;
}

const script_source *model_trial_script(const model_trial *trial) {
    return trial->script;
}

script_rules model_trial_rules(const model_trial *trial) {
    return trial->setup.rules;
}
