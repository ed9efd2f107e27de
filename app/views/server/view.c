// The server view: the lab's runs or the user's own server, and the actions that change them.

#include "app/base/load_plan.h"
#include "app/model/server/run.h"
#include "app/session/session.h"
#include "app/views/server/lab.h"
#include "app/views/server/real.h"
#include "app/views/server/stats.h"
#include "loop/memory.h"
#include "loop/pool.h"
#include "render/views/node/gauge.h"
#include "render/views/server/parts.h"

typedef struct {
    server_lab *lab;
    bool outdated; // what was drawn last
} state;

extern const view server_view;

static void init(void *self) {
    *(state *)self = (state){server_lab_create(), true};
}

static void release(void *self) {
    server_lab_destroy(((state *)self)->lab);
}

// A large load takes seconds, which a window that is closing cannot spare.
static server_scene scene_for_saving(state *self, session *session) {
    if (!session_setup_of(session)->in_window) {
        return server_lab_scene(self->lab, LL_NEVER);
    }
    return server_lab_scene(self->lab, session_window(session)->quit ? 300 * LL_MS : 0);
}

static bool is_ready(void *self, session *session) {
    return real_server_is_shown(session) || !server_lab_scene(((state *)self)->lab, 0).outdated;
}

static void draw(void *context, session *session, painter *p, rect area, bool wait) {
    state *self = context;
    if (real_server_is_shown(session)) {
        real_server_draw(session, p, area);
        return;
    }
    server_scene scene = wait ? scene_for_saving(self, session) : server_lab_scene(self->lab, 0);
    self->outdated = scene.outdated;
    scene.rows_shown = session_settings(session)->stop.rows;
    paint_server(p, area, &scene, (server_panel)session_settings(session)->panel);
}

static bool is_at_rest(void *self, session *session) {
    // A program in real Node may begin to listen at any time.
    if (session_subject(session)->type->read_report && !session_is_paused(session)) {
        return false;
    }
    return real_server_is_shown(session) || !((state *)self)->outdated;
}

static void reset(void *self) {
    server_lab_reset(((state *)self)->lab);
    ((state *)self)->outdated = true;
}

static bool act(void *self, session *session, const action *action) {
    (void)self;
    if (action_is(action, "reset") && !session_is_replaying(session) &&
        !real_server_is_shown(session)) {
        session_do(session, "reset-server", NULL);
    }
    return false;
}

// The loop on show is the server's, so its delay takes the place of the page's.
static void add_stats(void *self, session *session, json_t *stats) {
    if (real_server_is_shown(session)) {
        return;
    }
    server_scene scene = scene_for_saving(self, session);
    if (scene.outdated) {
        fputs("looplab: the window closed before the server's run was over, so the statistics lack "
              "it\n",
              stderr);
        json_object_set_new(stats, "server", json_null());
        return;
    }
    json_t *figures = server_stats(&scene);
    json_object_set(stats, "loop_delay_ms", json_object_get(figures, "loop_delay_ms"));
    json_object_set_new(stats, "server", figures);
}

static const char *const panels[] = {[SERVER_PANEL_ALL] = "all",
                                     [SERVER_PANEL_TIMELINE] = "timeline",
                                     [SERVER_PANEL_HANDLER] = "handler",
                                     [SERVER_PANEL_FIGURES] = "figures",
                                     NULL};

static const char *const *key_bar(session *session) {
    static const char *const names[] = {"change-handler", "pool",        "instances",
                                        "change-load",    "switch-load", "view",
                                        "shot",           "help",        NULL};
    static const char *const real[] = {"change-load", "switch-load", "stop", "pause", "reset",
                                       "view",        "shot",        "help", NULL};
    return real_server_is_shown(session) ? real : names;
}

static void summarise(void *self, session *session, FILE *out) {
    if (real_server_is_shown(session)) {
        real_server_summarise(session, out);
        return;
    }
    server_scene scene = scene_for_saving(self, session);
    if (scene.count == 0) {
        return;
    }
    static const char ROW[] = "%s %-13s%13s%9s%14s%9s%11s%16s\n";
    headline headline = server_headline(&scene);
    fprintf(out, "%s, %s (%s)\n", headline.title.text, headline.detail.text,
            server_load_text(&server_chosen(&scene)->setup).text);
    fprintf(out, ROW, " ", "", "/health mean", "p99", "/export mean", "p99", "exports/s",
            "loop delay p99");
    for (size_t i = 0; i < scene.count; i++) {
        const server_run *run = scene.runs[i];
        fprintf(
            out, ROW, i == scene.chosen ? ">" : " ", server_run_name(&scene, run).text,
            label_wait(run->checks.latency.mean).text, label_wait(run->checks.latency.p99).text,
            label_wait(run->exports.latency.mean).text, label_wait(run->exports.latency.p99).text,
            label_of("%.1f", run->exports.per_second).text, label_wait(run->loop_delay.p99).text);
    }
}

enum {
    HANDLER,
    CHANGE_HANDLER,
    POOL,
    INSTANCES,
    CLIENTS,
    RATE,
    CHANGE_LOAD,
    SWITCH_LOAD,
    SEED,
    RESET,
};

static void apply(server_lab *lab, const action *action) {
    unsigned number = (unsigned)action->number;
    switch (action->row->variant) {
    case HANDLER:
        server_lab_set_handler(lab, (server_handler)action->choice);
        break;
    case CHANGE_HANDLER:
        server_lab_step_handler(lab, action->choice);
        break;
    case POOL:
        if (action->text) {
            server_lab_set_pool_size(lab, number);
        } else {
            server_lab_try_pool(lab);
        }
        break;
    case INSTANCES:
        if (action->text) {
            server_lab_set_instances(lab, number);
        } else {
            server_lab_try_instances(lab);
        }
        break;
    case CLIENTS:
        server_lab_set_clients(lab, number);
        break;
    case RATE:
        server_lab_set_rate(lab, number);
        break;
    case CHANGE_LOAD:
        server_lab_step_load(lab, action->choice);
        break;
    case SWITCH_LOAD:
        server_lab_switch_load(lab);
        break;
    case SEED:
        server_lab_set_seed(lab, number);
        break;
    default:
        server_lab_reset(lab);
    }
}

// A change to the server is for watching, so it brings up the view.
static void change_model(session *session, const action *action) {
    if (real_server_is_shown(session)) {
        session_complain(session,
                         "%s changes the modelled server; to change this one, edit it and save",
                         action->row->name);
        return;
    }
    state *self = session_view_state(session, &server_view);
    if (action->row->variant == RATE && action->number > SERVER_MOST_RATE) {
        session_complain(session, "rate: the modelled server takes at most 1,000 a second");
        return;
    }
    apply(self->lab, action);
    self->outdated = true;
    session_show(session, &server_view);
}

// Returns false if the subject is not real Node. A pair's runs are sessions of their own, and each
// gets the action there.
static bool change_real(session *session, load_setting setting, const action *action) {
    const session_setup *setup = session_setup_of(session);
    if (setup->second_subject && session_settings(session)->engine == ENGINE_REAL) {
        return true;
    }
    if (!real_server_change(session, setting, action)) {
        return false;
    }
    if (!session_is_cued(session) || session_stop_count(session) > 1 ||
        !cue_list_find(setup->opening, "view")) {
        session_show(session, &server_view);
    }
    return true;
}

static void change_request(session *session, const action *action) {
    if (!change_real(session, (load_setting)action->row->variant, action)) {
        session_complain(session,
                         "%s needs a server in real Node: looplab --node --engine real FILE",
                         action->row->name);
    }
}

static void change_load(session *session, const action *action) {
    static const load_setting settings[] = {[CLIENTS] = LOAD_CLIENTS,
                                            [RATE] = LOAD_RATE,
                                            [CHANGE_LOAD] = LOAD_STEP,
                                            [SWITCH_LOAD] = LOAD_SWITCH};
    if (!change_real(session, settings[action->row->variant], action)) {
        change_model(session, action);
    }
}

static const char *const turns[] = {"back", "next", NULL};

#define SETTING(which) .run = change_model, .flags = ACTION_SETTING, .variant = (which)
#define FALSE_CURE(which) \
    .run = change_model, .flags = ACTION_SETTING | ACTION_OPTIONAL, .variant = (which)
#define LOAD(which) \
    .run = change_load, .flags = ACTION_SETTING | ACTION_SHAPES_RUN, .variant = (which)
#define REQUEST(which)                                                                    \
    .run = change_request, .flags = ACTION_SETTING | ACTION_SHAPES_RUN | ACTION_OPTIONAL, \
    .variant = (which), .argument = ARGUMENT_TEXT
#define UP_TO(limit) .argument = ARGUMENT_WHOLE, .least = 1, .most = (limit)

static const action_row rows[] = {
    {"handler", "how the export does its work", SETTING(HANDLER), .argument = ARGUMENT_CHOICE,
     .choices = server_handler_names},
    {"change-handler", "the next handler", SETTING(CHANGE_HANDLER), .argument = ARGUMENT_CHOICE,
     .choices = turns, .keys = {{"v", "next"}, {"Shift+v", "back"}}, .brief = "next handler"},
    {"pool", "try a larger thread pool", FALSE_CURE(POOL), UP_TO(LL_POOL_MAX_SIZE),
     .keys = {{"o", NULL}}, .brief = "larger pool"},
    {"instances", "try more instances", FALSE_CURE(INSTANCES), UP_TO(SERVER_MOST_INSTANCES),
     .keys = {{"a", NULL}}, .brief = "add instances"},
    {"clients", "how many clients ask", LOAD(CLIENTS), UP_TO(SERVER_MOST_CLIENTS)},
    {"rate", "requests a second, in place of clients", LOAD(RATE), UP_TO(LOAD_MOST_RATE)},
    {"change-load", "less or more load", LOAD(CHANGE_LOAD), .argument = ARGUMENT_CHOICE,
     .choices = action_directions, .keys = {{"6", "less"}, {"7", "more"}}, .key_label = "6 7",
     .brief = "load"},
    {"switch-load", "clients, or a fixed rate", LOAD(SWITCH_LOAD), .keys = {{"z", NULL}},
     .brief = "clients or rate"},
    {"load", "real Node: ask for this path", REQUEST(LOAD_PATH), .placeholder = "PATH",
     .check = load_check_path},
    {"probe", "real Node: a health check beside it", REQUEST(LOAD_PROBE), .placeholder = "PATH",
     .check = load_check_path},
    {"method", "the load's method", REQUEST(LOAD_METHOD), .placeholder = "NAME",
     .check = load_check_method},
    {"header", "one more header; if none, no more", REQUEST(LOAD_HEADER), .placeholder = "LINE",
     .check = load_check_header},
    {"body", "the load's body, or @FILE", REQUEST(LOAD_BODY), .placeholder = "TEXT",
     .check = load_check_body},
    {"seed", "other arrival times", SETTING(SEED), .argument = ARGUMENT_WHOLE, .most = UINT32_MAX},
    {"reset-server", "the server as it was at first", SETTING(RESET)},
};

const view server_view = {.name = "server",
                          .panels = panels,
                          .actions = &(const action_group){"Server", rows, LL_COUNT(rows)},
                          .key_bar = key_bar,
                          .state_size = sizeof(state),
                          .init = init,
                          .release = release,
                          .reset = reset,
                          .is_ready = is_ready,
                          .draw = draw,
                          .is_at_rest = is_at_rest,
                          .act = act,
                          .has_own_runs = true,
                          .shows_subject = real_server_is_shown,
                          .add_stats = add_stats,
                          .summarise = summarise};
