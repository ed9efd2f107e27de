// A row of the report is one version of the program under one load. Saving the program adds a row;
// changing the load begins the last one anew.
#include <stdlib.h>

#include "app/base/source_map.h"
#include "app/real/node/account.h"
#include "app/real/node/program.h"
#include "loop/memory.h"

enum { CODE_LINES = 14 };

#define ACCEPT_PATIENCE LL_SECOND

struct program_measure {
    program *owner;
    load_plan plan;
    uint64_t plan_version;
    bool stays_off;
    load *load; // NULL while there is none
    // Node accepts one connection in each round of its loop, so a blocked server would leave a new
    // client waiting for many. The load therefore starts only once its own have been accepted.
    load *connecting;
    uint64_t accepted_at_start;
    ll_time latest_start;
    load_target target;
    account account;
    unsigned row_version;       // of the program, in the last row
    const ll_function *excerpt; // whose lines the report has
    server_report report;
};

program_measure *measure_create(program *owner) {
    program_measure *self = ll_alloc(1, sizeof *self);
    self->owner = owner;
    account_begin(&self->account, 0);
    return self;
}

void measure_destroy(program_measure *self) {
    measure_end(self, true);
    account_free(&self->account);
    free(self);
}

account *measure_account(program_measure *self) {
    return &self->account;
}

ll_time measure_duration(const program_measure *self) {
    return self->load ? program_now(self->owner) - self->account.from : -1;
}

bool measure_has_outcome(const program_measure *self) {
    const route_figures *routes = self->report.rows[self->report.count - 1].routes;
    for (const route_figures *each = routes; each < routes + ROUTE_COUNT; each++) {
        if (*each->path.text && each->requests == 0) {
            return false;
        }
    }
    return true;
}

// ---- The report

// The function's first lines, up to one that is indented no deeper than its first.
static void copy_lines(char code[REPORT_CODE_BYTES], const char *text, uint32_t line) {
    for (; line > 1 && strchr(text, '\n'); line--) {
        text = strchr(text, '\n') + 1;
    }
    size_t indent = strspn(text, " \t");
    strbuf lines = {0};
    for (int i = 0; i < CODE_LINES && *text; i++) {
        size_t own_indent = strspn(text, " \t");
        size_t length = strcspn(text, "\n");
        bool is_outside = i > 0 && own_indent <= indent && own_indent < length;
        if (is_outside && !strchr("})", text[own_indent])) {
            break;
        }
        size_t cut = own_indent < indent ? own_indent : indent;
        strbuf_printf(&lines, "%s\n", label_of("%.*s", (int)(length - cut), text + cut).text);
        text = is_outside ? "" : text + length + (text[length] == '\n');
    }
    snprintf(code, REPORT_CODE_BYTES, "%s", strbuf_text(&lines));
    strbuf_free(&lines);
}

static void find_excerpt(program_measure *self, const ll_function *function) {
    if (function == self->excerpt) {
        return;
    }
    self->excerpt = function;
    self->report.code[0] = '\0';
    char *path = function && function->line ? source_map_local_path(function->url) : NULL;
    char *error = NULL;
    script_source *source = path ? script_load(path, &error) : NULL;
    if (source) {
        copy_lines(self->report.code, source->text, function->line);
    }
    script_free(source);
    free(error);
    free(path);
}

static void update_row(program_measure *self) {
    const program_run *run = &self->owner->run;
    server_row *row = &self->report.rows[self->report.count - 1];
    row->to = program_now(self->owner);
    load_read(self->load, row->to, row->routes, self->report.recent);
    find_excerpt(self, account_explain(&self->account, row, marks_task_start(run->marks)));
    row->cause.has_children = run->has_children;
}

void measure_publish(program_measure *self) {
    if (self->load) {
        update_row(self);
    }
    program_lock(self->owner)->report = self->report;
    program_unlock(self->owner);
}

// The first row is what the others are cures of, so it stays when the table is full.
static void begin_row(program_measure *self) {
    server_report *report = &self->report;
    if (self->row_version != self->owner->version && report->count == REPORT_ROWS) {
        memmove(report->rows + 1, report->rows + 2, (REPORT_ROWS - 2) * sizeof *report->rows);
    } else if (self->row_version != self->owner->version) {
        report->count++;
    }
    self->row_version = self->owner->version;
    account_begin(&self->account, program_now(self->owner));
    find_excerpt(self, NULL);
    report->rows[report->count - 1] =
        (server_row){.name = label_of("Version %u", self->row_version),
                     .clients = self->plan.rate ? 0 : self->plan.clients,
                     .rate = self->plan.rate,
                     .from = self->account.from};
}

// ---- The load

void measure_end(program_measure *self, bool stays_off) {
    self->stays_off |= stays_off && (self->load || self->connecting);
    if (self->connecting) {
        load_destroy(self->connecting);
        self->connecting = NULL;
    }
    if (self->load) {
        update_row(self);
        load_destroy(self->load);
        self->load = NULL;
        measure_publish(self);
    }
}

// NULL if the program does not listen where the plan says.
static const load_target *find_target(const program_measure *self) {
    const program_run *run = &self->owner->run;
    const load_target *found = NULL;
    for (size_t i = run->port_count; i-- > 0;) {
        const load_target *each = &run->ports[i];
        if ((!self->plan.port || each->port == self->plan.port) &&
            (!found || load_target_is_loopback(each))) {
            found = each;
        }
    }
    return found;
}

static void fail(program_measure *self, const char *reason) {
    self->stays_off = true;
    self->report.obstacle = label_of("%s", reason);
    program_note(self->owner, "the load cannot start: %s", reason);
    if (!self->owner->setup.in_window) {
        program_lock(self->owner)->status = STATUS_FAILED;
        program_unlock(self->owner);
    }
}

static void start_if_accepted(program_measure *self) {
    if (self->owner->run.accepted >= self->accepted_at_start ||
        program_now(self->owner) >= self->latest_start) {
        self->load = self->connecting;
        self->connecting = NULL;
        begin_row(self);
        load_start(self->load, self->owner->clock.offset);
    }
}

static void connect_load(program_measure *self) {
    if (!load_target_is_loopback(&self->target)) {
        fail(self, "requests go only to a port on loopback, and the program listens elsewhere");
        return;
    }
    char *error = NULL;
    self->connecting = load_connect(&self->plan, &self->target, &error);
    if (self->connecting) {
        self->accepted_at_start =
            self->owner->run.accepted + load_connected_ahead(self->connecting);
        self->latest_start = program_now(self->owner) + ACCEPT_PATIENCE;
    } else {
        fail(self, error);
    }
    free(error);
}

void measure_follow(program_measure *self) {
    program_shared *shared = program_lock(self->owner);
    bool is_new_plan = shared->plan_version != self->plan_version;
    if (is_new_plan) {
        self->plan = shared->plan;
        self->plan_version = shared->plan_version;
    }
    program_unlock(self->owner);

    const load_target *target = find_target(self);
    if (is_new_plan || !target || target->port != self->target.port) {
        measure_end(self, false);
    }
    if (is_new_plan || self->row_version != self->owner->version) {
        self->stays_off &= !is_new_plan && *self->report.obstacle.text;
        self->report.obstacle = self->stays_off ? self->report.obstacle : (label){0};
    }
    self->report.port = target ? target->port : 0;
    if (self->connecting && self->owner->clock.runs) {
        start_if_accepted(self);
    } else if (target && !self->load && !self->stays_off && self->owner->clock.runs &&
               !load_plan_is_empty(&self->plan)) {
        self->target = *target;
        connect_load(self);
    }
}

void measure_follow_clock(program_measure *self) {
    if (self->load && self->owner->clock.runs) {
        load_resume(self->load, self->owner->clock.offset);
    } else if (self->load) {
        load_pause(self->load);
        update_row(self);
    }
}
