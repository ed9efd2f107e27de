// The compositor's loop: take input until the next frame is due, let time pass, draw, present.
#include "app/window/window.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "app/base/background.h"
#include "app/cli/outputs.h"
#include "app/session/editing.h"
#include "app/session/saving.h"
#include "app/session/slow_motion.h"
#include "app/trace/read/profile.h"
#include "app/trace/subject.h"
#include "app/window/events.h"
#include "app/window/notes.h"
#include "app/window/refresh.h"
#include "app/window/relay.h"
#include "app/window/replay_video.h"
#include "app/window/watch.h"

// SDL waits in whole milliseconds, so the clock sleeps the last of a wait.
#define FINE_WAIT (1500 * LL_US)
// How long the window waits for a page on the virtual clock before it draws what there is.
#define VIRTUAL_TIMEOUT (4 * LL_MS)
// With nothing moving, it only looks for saved files this often.
#define IDLE_INTERVAL (20 * LL_MS)
#define MINIMISED_INTERVAL (100 * LL_MS)
// A task on this thread that is longer has kept input waiting for a time that SDL cannot tell.
#define SHORT_TASK (4 * LL_MS)
#define CLOSING_PATIENCE (300 * LL_MS)

typedef struct {
    session *session;
    screen screen;
    event_reader reader;
    refresh refresh;
    slow_motion slow_motion;
    notes_window notes;
    watch watch, talk_watch;
    canvas *canvas;
    draw_list list;
    ll_time end;    // in run time
    ll_time ticked; // in wall time, like `drawn`: when the session was last advanced
    ll_time drawn;
    bool stale; // something has happened that the picture may not show
    bool full_screen;
    ll_time next_look_at_dependencies;
    bool was_reloaded;
    label title;
} window;

static void take_events(window *w, ll_time wait) {
    SDL_Event event;
    for (int got = SDL_WaitEventTimeout(&event, (int)(ll_time_max(0, wait) / LL_MS)); got;
         got = SDL_PollEvent(&event)) {
        if (!notes_handle(&w->notes, w->session, &event)) {
            events_handle(&w->reader, &event);
        }
        w->stale = true;
    }
    session_window(w->session)->input_is_late = false;
}

static ll_time frame_interval(const window *w) {
    return session_window(w->session)->minimised ? MINIMISED_INTERVAL : w->refresh.interval;
}

// In run time: the page's next vsync, or a moment to draw in between if those are few.
static ll_time next_real_frame(const window *w) {
    session *session = w->session;
    ll_time since_tick = ll_wall_now() - w->ticked;
    ll_time now = session_run_time(session);
    ll_time between = now - since_tick + frame_interval(w);
    ll_display *display = session_subject(session)->display;
    if (!display || session_window(session)->minimised) {
        return between;
    }
    // From the same reading of the clock: a nanosecond short of the vsync, it would not fire.
    ll_time page_start = session_subject_origin(session);
    ll_time vsync = page_start +
                    ll_display_next_vsync(display, ll_time_max(0, now - page_start - since_tick)) +
                    1;
    return vsync > between + w->refresh.interval / 2 ? between : vsync;
}

// With --single-thread, the page works while the window would otherwise wait. Returns how long it
// has nothing to do.
static ll_time run_page_here(window *w) {
    session *session = w->session;
    if (!session_setup_of(session)->shares_thread || !session_subject(session)->type->take_turn) {
        return LL_NEVER;
    }
    ll_time before = ll_wall_now();
    ll_time next = session_subject(session)->type->take_turn(session_subject(session));
    session_window(session)->input_is_late = ll_wall_now() - before > SHORT_TASK;
    return next - session_state(session).now;
}

static void follow_real_time(window *w) {
    session *session = w->session;
    for (bool is_due = false; !is_due && !session_window(session)->quit;) {
        ll_time rest = run_page_here(w);
        ll_time frame = ll_time_min(next_real_frame(w), w->end);
        ll_time wait = ll_time_min(
            ll_time_min(frame, session_next_cue(session)) - session_run_time(session), rest);
        take_events(w, wait > FINE_WAIT ? wait - FINE_WAIT / 3 : 0);
        if (!session_runs_in_real_time(session)) {
            break;
        }
        if (wait <= FINE_WAIT) {
            ll_time until = ll_time_min(session_run_time(session) + ll_time_max(0, wait), w->end);
            if (until >= frame) {
                until = ll_time_max(frame, ll_time_min(session_run_time(session), w->end));
            }
            session_advance(session, until, FINE_WAIT + w->refresh.interval);
            is_due = until >= frame;
        }
    }
    w->ticked = ll_wall_now();
}

// Slow motion, a pause, a replay and the virtual clock: wall time says how far to go for each
// frame.
static void pace_virtual_time(window *w) {
    session *session = w->session;
    bool is_idle = (session_is_paused(session) || !session_can(session, SUBJECT_RUNS)) &&
                   session_is_at_rest(session) && !w->stale;
    ll_time due = w->ticked + ll_time_max(is_idle ? IDLE_INTERVAL : 0, frame_interval(w));
    do {
        take_events(w, due - ll_wall_now() + LL_MS / 2);
        if (w->stale) {
            due = ll_time_min(due, w->ticked + frame_interval(w));
        }
    } while (due - ll_wall_now() > LL_MS / 2 && !session_window(session)->quit);
    ll_time now = ll_wall_now();
    ll_time elapsed = ll_time_min(now - w->ticked, 2 * MINIMISED_INTERVAL);
    w->ticked = now;
    if (session_is_replaying(session)) {
        session_continue_replay(session, 3 * VIRTUAL_TIMEOUT);
    } else if (!session_runs_in_real_time(session)) {
        slow_motion_pass(&w->slow_motion, session, elapsed, w->end, VIRTUAL_TIMEOUT);
    }
}

static void follow_settings(window *w) {
    session *session = w->session;
    if (session_window(session)->full_screen != w->full_screen) {
        w->full_screen = !w->full_screen;
        screen_set_full(&w->screen, w->full_screen);
    }
    const char *name = session_subject_name(session);
    label title = label_of(name ? "looplab: %s" : "looplab", name);
    if (strcmp(title.text, w->title.text) != 0) {
        w->title = title;
        SDL_SetWindowTitle(w->screen.window, title.text);
    }
    refresh_follow(&w->refresh, &w->screen, session);
    pixel_size pixels = session_window(session)->pixels = screen_pixels(&w->screen);
    session_window(session)->size = (extent){(float)pixels.width, (float)pixels.height};
    session_sync(session);
}

static void draw(window *w) {
    session *session = w->session;
    follow_settings(w);
    session_draw(session, &w->list, false);
    canvas_frame frame = canvas_draw(w->canvas, &w->list, session_window(session)->pixels);
    ll_time began = w->drawn = ll_wall_now();
    screen_present(&w->screen, &frame);
    refresh_note_present(&w->refresh, session, began);
    screen_place_input_method(&w->screen, editing_caret(session), w->list.size);
}

static bool dependency_was_saved(window *w) {
    const script_source *source = session_subject(w->session)->source;
    if (!source || !source->dependencies || !session_watched_file(w->session) || !w->watch.path ||
        w->ticked < w->next_look_at_dependencies) {
        return false;
    }
    // However many files there are, looking at them takes a small share of the time.
    ll_time began = ll_wall_now();
    bool was_saved = file_watch_poll(source->dependencies);
    w->next_look_at_dependencies = w->ticked + 15 * LL_MS + 100 * (ll_wall_now() - began);
    return was_saved;
}

static void take_turn(window *w) {
    session *session = w->session;
    ll_time last_action = session_last_action(session);
    bool was_at_rest = session_is_at_rest(session);
    if (session_runs_in_real_time(session)) {
        follow_real_time(w);
    } else {
        pace_virtual_time(w);
    }
    saving_poll(session);
    w->stale |= keyboard_poll(&w->reader.keyboard);
    bool was_saved = watch_was_saved(&w->watch, session_watched_file(session), w->ticked);
    if (was_saved || dependency_was_saved(w)) {
        session_do(session, "script", w->watch.path);
        w->stale = w->was_reloaded = true;
    }
    if (watch_was_saved(&w->talk_watch, session_talk_file(session), w->ticked)) {
        session_reload_talk(session);
        w->stale = true;
    }
    bool toast_shows = session_had_message(session, w->drawn);
    w->stale |= !was_at_rest || toast_shows || session_last_action(session) != last_action;
    // A page faster than the display has vsyncs that are not drawn.
    bool too_soon =
        session_state(session).hz * (double)w->refresh.interval > 1.1 * (double)LL_SECOND &&
        w->ticked - w->drawn < w->refresh.interval / 2;
    if (w->stale && !session_window(session)->minimised && !too_soon &&
        !session_window(session)->quit) {
        draw(w);
        w->stale = false;
    }
    notes_follow(&w->notes, session, &w->screen, session_last_action(session) != last_action);
}

static void take_turns(void *context) {
    window *w = context;
    SDL_StartTextInput();
    // The first frame loads fonts and glyphs, and the page's clock waits for it.
    draw(w);
    session_start_clock(w->session);
    w->ticked = ll_wall_now();
    while (!session_window(w->session)->quit && session_run_time(w->session) < w->end) {
        take_turn(w);
        session_window(w->session)->quit |= screen_hold_interrupt(editing_has_unsaved(w->session));
    }
}

// A script with an error still gets its window, so that it can be corrected there.
static session *open_session(session_setup *setup, char **error) {
    session *session = session_create(setup, error);
    const char *subject = setup->subject;
    if (!session && !profile_is_named(subject) && access(subject, R_OK) == 0) {
        free(*error);
        setup->subject = NULL;
        session = session_create(setup, error);
        session_do(session, "script", subject);
    }
    return session;
}

static void show_session(window *w) {
    session *session = w->session;
    const char *no_fonts = fonts_check(session_fonts(session));
    if (no_fonts) {
        fprintf(session_setup_of(session)->err, "looplab: %s\n", no_fonts);
    }
    events_init(&w->reader, session, &w->screen);
    w->canvas = canvas_create(session_fonts(session));
    screen_use(&w->screen, take_turns, w);
    if (w->screen.is_lost) {
        fputs("looplab: the window was lost, so the run ends here\n",
              session_setup_of(session)->err);
    }
    session_finish_postponed(session);
    session_window(session)->quit = true;
    editing_keep_unsaved(session, session_setup_of(session)->err);
    session_stop_clock(session);
    canvas_destroy(w->canvas);
    draw_list_free(&w->list);
    events_free(&w->reader);
    notes_close(&w->notes, w->screen.is_lost);
    w->screen.is_lost |= w->notes.screen.is_lost;
    free(w->watch.path);
    free(w->talk_watch.path);
}

// Writes the outputs and ends the session. Returns the exit status.
static int conclude(window *w, const options *options) {
    outputs_write(options, w->session, false);
    ll_time first_text_at = ll_time_min(w->reader.first_text_at, editing_first_run(w->session));
    replay_video_write(options, w->session, first_text_at, w->was_reloaded);
    int status = session_status(w->session);
    session_destroy(w->session);
    return status;
}

// If a standard stream is closed, the display's socket would get its number, and the console's
// text.
static void fill_closed_streams(void) {
    int descriptor = 0;
    do {
        descriptor = open("/dev/null", O_RDWR);
    } while (descriptor >= 0 && descriptor <= STDERR_FILENO);
    if (descriptor >= 0) {
        close(descriptor);
    }
}

int window_run(const options *options, session_setup *setup) {
    window w = {.end = ll_time_after(options->duration, 1), .stale = true};
    fill_closed_streams();
    char *error = replay_video_check(options, setup);
    // A window that opened first could not be drawn meanwhile. The session tells of any error.
    if (!error && setup->subject && profile_is_named(setup->subject)) {
        free(saved_trace_preload(setup->subject));
    }
    error = error ? error : screen_open(&w.screen, setup->pixels);
    if (error) {
        fprintf(stderr, "looplab: %s\n", error);
        free(error);
        return STATUS_FAILED;
    }
    w.refresh.sets_page_rate = options->hz == 0;
    refresh_start(&w.refresh, &w.screen, setup);
    setup->pixels = screen_pixels(&w.screen);
    relay out;
    relay err;
    bool shared = relay_can_share(setup->out, setup->err);
    relay_start(&out, shared ? NULL : setup->out);
    relay_start(&err, setup->err);
    setup->out = shared ? err.stream : out.stream;
    setup->err = err.stream;
    w.session = open_session(setup, &error);
    if (w.session) {
        show_session(&w);
    } else {
        fprintf(setup->err, "%s\n", error);
        free(error);
    }
    screen_close(&w.screen);
    relay_finish(&out);
    relay_finish(&err);
    screen_release_interrupt();
    if (out.has_lost) {
        fputs("looplab: standard output was not being read, so it lacks some of the console\n",
              setup->err);
    }
    int status = w.session ? conclude(&w, options) : STATUS_FAILED;
    // A real engine's driver that has yet to end may still write to them.
    if (background_wait_for_all(CLOSING_PATIENCE)) {
        relay_close(&out);
        relay_close(&err);
    }
    bool lost_something = out.has_lost || err.has_lost || w.screen.is_lost;
    return status == STATUS_DONE && lost_something ? STATUS_FAILED : status;
}
