// The server view: the lab's runs, and the actions that change them.
#include <stdlib.h>

#include "app/model/server/run.h"
#include "app/session/session.h"
#include "app/views/server/lab.h"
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

// A large load takes seconds, which a window cannot spare: it saves what is on its screen.
static server_scene scene_for_saving(state *self, session *session) {
    if (!session_setup_of(session)->in_window) {
        return server_lab_scene(self->lab, LL_NEVER);
    }
    return server_lab_scene(self->lab, session_window(session)->quit ? 300 * LL_MS : 0);
}

static void draw(void *context, session *session, painter *p, rect area, bool wait) {
    state *self = context;
    server_scene scene = wait ? scene_for_saving(self, session) : server_lab_scene(self->lab, 0);
    self->outdated = scene.outdated;
    paint_server(p, area, &scene, (server_panel)session_settings(session)->panel);
}

static bool is_at_rest(void *self, session *session) {
    (void)session;
    return !((state *)self)->outdated;
}

static void reset(void *self) {
    server_lab_reset(((state *)self)->lab);
    ((state *)self)->outdated = true;
}

static bool act(void *self, session *session, const action *action) {
    (void)self;
    if (action_is(action, "reset") && !session_is_replaying(session)) {
        session_do(session, "reset-server", NULL);
    }
    return false;
}

// The loop on show is the server's, so its delay takes the place of the page's.
static void add_stats(void *self, session *session, json_t *stats) {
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
    (void)session;
    return names;
}

static void summarise(void *self, session *session, FILE *out) {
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
static void change(session *session, const action *action) {
    state *self = session_view_state(session, &server_view);
    apply(self->lab, action);
    self->outdated = true;
    session_show(session, &server_view);
}

static const char *const turns[] = {"back", "next", NULL};

#define SETTING(which) .run = change, .flags = ACTION_SETTING, .variant = (which)
#define FALSE_CURE(which) \
    .run = change, .flags = ACTION_SETTING | ACTION_OPTIONAL, .variant = (which)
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
    {"clients", "how many clients ask for exports", SETTING(CLIENTS), UP_TO(SERVER_MOST_CLIENTS)},
    {"rate", "exports a second, in place of clients", SETTING(RATE), UP_TO(SERVER_MOST_RATE)},
    {"change-load", "less or more load", SETTING(CHANGE_LOAD), .argument = ARGUMENT_CHOICE,
     .choices = action_directions, .keys = {{"6", "less"}, {"7", "more"}}, .key_label = "6 7",
     .brief = "load"},
    {"switch-load", "clients, or a fixed rate", SETTING(SWITCH_LOAD), .keys = {{"z", NULL}},
     .brief = "clients or rate"},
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
                          .draw = draw,
                          .is_at_rest = is_at_rest,
                          .act = act,
                          .has_own_runs = true,
                          .add_stats = add_stats,
                          .summarise = summarise};
