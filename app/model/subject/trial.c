// Tries a script before it takes the place of one that works, so that a slip on stage costs
// nothing.
#include <stdlib.h>

#include "app/model/page/page.h"
#include "app/model/script/script.h"
#include "app/model/subject/model.h"
#include "render/backend/fonts.h"

// A script that has not failed by then is taken as good.
#define TRIAL_PATIENCE (50 * LL_MS)
#define TRIAL_STEP (100 * LL_US)

char *model_try(const script_source *script, const subject_setup *given) {
    fonts *fonts = fonts_create();
    char *messages = NULL;
    size_t length = 0;
    page_setup setup = {.content = script_content(given->rules),
                        .config = script,
                        .hz = given->hz,
                        .viewport = given->viewport,
                        .theme = given->theme,
                        .ruler = fonts_ruler(fonts),
                        .err = open_memstream(&messages, &length)};
    page *page = setup.err ? page_create(&setup) : NULL;
    bool failed = false;
    if (page) {
        ll_time give_up = ll_wall_now() + TRIAL_PATIENCE;
        ll_track *track = ll_record_main_track(page_record(page));
        for (ll_time until = TRIAL_STEP; ll_track_tasks(track) == 0 && ll_wall_now() < give_up;
             until += until / 2) {
            ll_clock_advance(page_clock(page), ll_time_min(until, 3600 * LL_SECOND),
                             give_up - ll_wall_now());
        }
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
