#include "app/window/replay_video.h"

#include <string.h>

#include "app/cli/outputs.h"
#include "app/cli/run.h"
#include "app/export/video.h"
#include "loop/memory.h"

char *replay_video_check(const options *options, const session_setup *setup) {
    video_options trial = {options->outputs[OUTPUT_VIDEO], setup->pixels, setup->hz, 0,
                           setup->transparent};
    if (!trial.path) {
        return NULL;
    }
    if (setup->subject && strcmp(setup->subject, "-") == 0) {
        return ll_strdup("a window's video runs the script again, so the script must be a file");
    }
    fonts *fonts = fonts_create();
    char *error = video_check_encoder(&trial, fonts);
    fonts_destroy(fonts);
    return error;
}

static ll_time replayable_time(session *live, ll_time first_text_at) {
    bool is_whole = true;
    const cue_list *log = session_history(live, &is_whole);
    ll_time logged = is_whole ? LL_NEVER : log->items[log->count - 1].at;
    ll_time end = ll_time_min(first_text_at, logged);
    if (end != LL_NEVER) {
        session_complain(live, "the video ends at %s: %s", label_duration(end).text,
                         end == logged ? "later actions were too many to keep"
                                       : "pasted, dropped or edited code cannot be played again");
    }
    return ll_time_min(end, session_play_time(live));
}

void replay_video_write(const options *options, session *live, ll_time first_text_at,
                        bool was_reloaded) {
    if (!options->outputs[OUTPUT_VIDEO]) {
        return;
    }
    if (was_reloaded) {
        session_complain(live, "the video shows each script as it is now, not as it was before "
                               "it was last saved");
    }
    struct options video_only = {.duration = replayable_time(live, first_text_at),
                                 .outputs[OUTPUT_VIDEO] = options->outputs[OUTPUT_VIDEO]};
    bool is_whole = true;
    session_setup setup = *session_setup_of(live);
    setup.size = session_window(live)->size;
    setup.pixels = session_window(live)->pixels;
    setup.hz = session_window(live)->hz;
    setup.clock = LL_CLOCK_VIRTUAL;
    setup.in_window = setup.shares_thread = false;
    setup.out = NULL;
    setup.cues = session_history(live, &is_whole);
    setup.opening = NULL;
    setup.talk = NULL;
    char *error = NULL;
    session *again = session_create(&setup, &error);
    if (again) {
        run_headless(&video_only, again);
        session_fail(live, session_has_failed(again) ? STATUS_FAILED : STATUS_DONE);
        session_destroy(again);
    }
    outputs_report(live, error);
}
