#include "app/views/server/real.h"

#include <ctype.h>
#include <stdlib.h>

#include "app/base/load_plan.h"
#include "app/views/server/lab.h"
#include "loop/memory.h"
#include "render/views/node/gauge.h"
#include "render/views/server/cause.h"
#include "render/views/server/real.h"
#include "render/views/timeline/names.h"

#define TOKEN "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789!#$%&'*+-.^_`|~"

// To be freed. It is empty if the subject is not real Node.
static server_report *report_of(session *session) {
    subject *subject = session_subject(session);
    server_report *report = ll_alloc(1, sizeof *report);
    if (subject->type->read_report) {
        subject->type->read_report(subject, report);
    }
    return report;
}

bool real_server_is_shown(session *session) {
    subject *subject = session_subject(session);
    if (!subject->type->read_load) {
        return false;
    }
    load_plan plan;
    subject->type->read_load(subject, &plan);
    if (!load_plan_is_empty(&plan)) {
        return true;
    }
    server_report *report = report_of(session);
    bool has_listened = report->port || report->count > 0;
    free(report);
    return has_listened;
}

static real_server_scene scene_of(session *session, const server_report *report) {
    return (real_server_scene){report, session_record(session), session_subject_name(session),
                               session_state(session).is_over,
                               session_state(session).status != STATUS_DONE};
}

void real_server_draw(session *session, painter *p, rect area) {
    server_report *report = report_of(session);
    real_server_scene scene = scene_of(session, report);
    paint_real_server(p, area, &scene, (server_panel)session_settings(session)->panel);
    free(report);
}

static label latency_text(ll_time latency) {
    return latency > 0 ? label_wait(latency) : label_of("-");
}

static void print_report(const server_report *report, FILE *out) {
    static const char ROW[] = "  %-24s%10s%10s%10s%10s%10s%10s%10s\n";
    for (const server_row *row = report->rows; row < report->rows + report->count; row++) {
        headline headline = cause_headline(row);
        if (report->count > 1) {
            fprintf(out, "%s: ", label_printable(row->name.text).text);
        }
        fprintf(out, "%s, %s (%s)\n", label_printable(headline.title.text).text,
                label_printable(headline.detail.text).text, cause_load_text(row).text);
        fprintf(out, ROW, "", "requests", "errors", "a second", "mean", "p50", "p99", "max");
        for (const route_figures *route = row->routes; route < row->routes + ROUTE_COUNT; route++) {
            if (*route->path.text) {
                fprintf(
                    out, ROW, route->path.text, label_number(route->requests).text,
                    label_number(route_errors(route)).text,
                    label_of("%.1f", route->per_second).text,
                    latency_text(route->latency.mean).text, latency_text(route->latency.p50).text,
                    latency_text(route->latency.p99).text, latency_text(route->latency.max).text);
            }
        }
        fprintf(out, "  the loop was busy for %.0f%% of the time, with a delay of %s at p99\n",
                row->utilization * 100, label_wait(row->loop_delay.p99).text);
    }
}

void real_server_summarise(session *session, FILE *out) {
    server_report *report = report_of(session);
    print_report(report, out);
    free(report);
}

// ---- A pair

// The report of the later one that has had a load, with a row for each. NULL if the first has not.
static server_report *report_of_pair(session *const pair[2], session **last) {
    server_report *merged = NULL;
    for (size_t i = 0; i < 2 && pair[i]; i++) {
        server_report *report = report_of(pair[i]);
        if (report->count == 0) {
            free(report);
            break;
        }
        report->rows[i] = report->rows[report->count - 1];
        report->rows[i].name = label_of("%s", session_subject_name(pair[i]));
        report->count = i + 1;
        if (merged) {
            report->rows[0] = merged->rows[0];
        }
        free(merged);
        merged = report;
        *last = pair[i];
    }
    return merged;
}

bool real_server_draw_pair(session *before, session *after, painter *p, rect area) {
    session *last = NULL;
    server_report *report = report_of_pair((session *const[]){before, after}, &last);
    if (!report) {
        return false;
    }
    real_server_scene scene = scene_of(last, report);
    scene.has_ended = false; // each is ended once it has been measured
    paint_real_server(p, area, &scene, SERVER_PANEL_ALL);
    free(report);
    return true;
}

bool real_server_summarise_pair(session *before, session *after, FILE *out) {
    session *last = NULL;
    server_report *report = report_of_pair((session *const[]){before, after}, &last);
    if (!report) {
        return false;
    }
    print_report(report, out);
    free(report);
    return true;
}

// ---- The actions

// What follows a ":PORT" at the start. The port is 0 without one, and past the last if it is none.
static const char *split_port(const char *text, unsigned long *port) {
    *port = 0;
    if (text[0] != ':') {
        return text;
    }
    size_t digits = strspn(text + 1, "0123456789");
    *port = digits > 0 && text[1] != '0' ? strtoul(text + 1, NULL, 10) : UINT16_MAX + 1;
    return text + 1 + digits;
}

const char *load_check_path(const char *text) {
    unsigned long port = 0;
    const char *path = split_port(text, &port);
    if (path[0] != '/' || port > UINT16_MAX) {
        return "it must be a path, such as /export or :3000/export; requests go only to the "
               "program itself";
    }
    for (const char *at = path; *at; at++) {
        if ((uint8_t)*at <= ' ' || *at == '\x7f') {
            return "a path has no spaces; write them as %20";
        }
    }
    return strlen(path) < ROUTE_PATH_BYTES ? NULL : "a path may have at most 2,047 bytes";
}

const char *load_check_method(const char *text) {
    bool is_word =
        *text && !text[strspn(text, TOKEN)] && strlen(text) < sizeof((load_plan *)NULL)->method;
    return is_word ? NULL : "it must be a method, such as POST";
}

const char *load_check_header(const char *text) {
    size_t name = strspn(text, TOKEN);
    return name > 0 && text[name] == ':' && !strpbrk(text, "\r\n")
               ? NULL
               : "it must be one line, as in 'Accept: text/csv'";
}

const char *load_check_body(const char *text) {
    return strlen(text) < LOAD_TEXT_BYTES ? NULL
                                          : "a body over 4,095 bytes must be in a file: body=@FILE";
}

static void set_path(load_plan *plan, route_role role, const char *text) {
    unsigned long port = 0;
    snprintf(plan->paths[role], sizeof plan->paths[role], "%s", split_port(text, &port));
    if (port || role == ROUTE_LOAD) {
        plan->port = (unsigned)port;
    }
}

static void set_method(load_plan *plan, const char *text) {
    snprintf(plan->method, sizeof plan->method, "%s", text);
    for (char *at = plan->method; *at; at++) {
        *at = (char)toupper((uint8_t)*at);
    }
}

static void add_header(session *session, load_plan *plan, const char *text) {
    size_t length = strlen(plan->headers);
    if (!*text) {
        plan->headers[0] = '\0';
    } else if (length + strlen(text) + 1 < sizeof plan->headers) {
        snprintf(plan->headers + length, sizeof plan->headers - length, "%s\n", text);
    } else {
        session_complain(session, "header: the headers may have at most 4,095 bytes in all");
    }
}

// With nothing to ask for, the first step starts the load, on the root.
static void step_load(load_plan *plan, bool up) {
    if (!*plan->paths[ROUTE_LOAD]) {
        set_path(plan, ROUTE_LOAD, "/");
    } else if (plan->rate) {
        plan->rate = server_next_load(plan->rate, up, LOAD_MOST_RATE);
    } else {
        plan->clients = server_next_load(plan->clients, up, LOAD_MOST_CLIENTS);
    }
}

static void change_plan(session *session, load_plan *plan, load_setting setting,
                        const action *action) {
    const char *text = action->text ? action->text : "";
    switch (setting) {
    case LOAD_PATH:
    case LOAD_PROBE:
        set_path(plan, setting == LOAD_PATH ? ROUTE_LOAD : ROUTE_PROBE, text);
        break;
    case LOAD_METHOD:
        set_method(plan, text);
        break;
    case LOAD_HEADER:
        add_header(session, plan, text);
        break;
    case LOAD_BODY:
        snprintf(plan->body, sizeof plan->body, "%s", text);
        break;
    case LOAD_CLIENTS:
        plan->clients = (unsigned)action->number;
        plan->rate = 0;
        break;
    case LOAD_RATE:
        plan->rate = (unsigned)action->number;
        break;
    case LOAD_STEP:
        step_load(plan, action->choice);
        break;
    default:
        plan->rate = plan->rate ? 0 : plan->clients;
    }
}

bool real_server_change(session *session, load_setting setting, const action *action) {
    subject *subject = session_subject(session);
    if (!subject->type->set_load) {
        return false;
    }
    load_plan plan;
    subject->type->read_load(subject, &plan);
    change_plan(session, &plan, setting, action);
    subject->type->set_load(subject, &plan);
    return true;
}
