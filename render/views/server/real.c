#include "render/views/server/real.h"

#include "loop/memory.h"
#include "render/views/node/gauge.h"
#include "render/views/server/cause.h"
#include "render/views/server/parts.h"
#include "render/views/widgets/source.h"

static const float BAR_PITCH = 5;

static const server_row *present_row(const real_server_scene *scene) {
    return &scene->report->rows[scene->report->count - 1];
}

// ---- The requests

// In steps, so that the scale does not waver with the figures.
static ll_time time_shown(const server_row *row) {
    ll_time wanted = 3 * ll_time_max(route_worst(&row->routes[ROUTE_LOAD]),
                                     route_worst(&row->routes[ROUTE_PROBE]));
    ll_time shown = LL_SECOND;
    while (shown < wanted && shown < 16 * LL_SECOND) {
        shown *= 2;
    }
    return ll_time_max(LL_MS, ll_time_min(shown, row->to - row->from));
}

// A request's height in the lane follows from when it was due, so it glides as time passes.
static void paint_requests(painter *p, const time_axis *axis, rect lane, const route_figures *route,
                           const route_requests *requests) {
    double width = (double)(axis->to - axis->from);
    ll_time slot = ll_time_max(1, (ll_time)(width * BAR_PITCH / fmax(lane.h, 1)));
    ll_time last_slot = -1;
    for (const route_request *each = requests->items; each < requests->items + requests->count;
         each++) {
        if (each->due < axis->from || each->due / slot == last_slot) {
            continue;
        }
        last_slot = each->due / slot;
        float top =
            lane.y + (lane.h - BAR_PITCH) * (float)((double)(each->due - axis->from) / width);
        ll_time end = ll_time_min(each->ended, axis->to);
        rect bar = axis_span(axis, (rect){lane.x, top, lane.w, BAR_PITCH}, each->due, end, 0);
        draw_box(p->list, rect_middle(bar, 2.5F), 0, server_waiting_color(p));
        if (each->failed) {
            paint_cross(p, (point){rect_right(bar), top + BAR_PITCH / 2}, 4,
                        paint_hue(p, HUE_BAD).ink);
        } else if (each->ended != LL_NEVER) {
            draw_box(p->list, (rect){rect_right(bar) - 2.5F, top, 5, 5}, 2.5F,
                     paint_hue(p, HUE_GOOD).fill);
        }
        if (paint_hover(p, bar, route->path.text)) {
            const char *outcome = each->failed ? "Failed after" : "Answered after";
            tooltip_add(p, label_of("%s %s", each->ended == LL_NEVER ? "Waiting for" : outcome,
                                    label_wait(end - each->due).text));
        }
    }
}

static void paint_tracks_of(painter *p, const time_axis *axis, rect *plot, ll_record *record,
                            ll_track_role role, const char *name) {
    ll_track *tracks[OTHER_THREADS_SHOWN];
    size_t count = 0;
    ll_track *track = NULL;
    for (size_t i = 0; count < LL_COUNT(tracks) && (track = ll_record_track(record, i)); i++) {
        if (ll_track_role_of(track) == role &&
            (role == LL_TRACK_MAIN || ll_track_last_busy(track, axis->now) > axis->from)) {
            tracks[count++] = track;
        }
    }
    if (count > 0) {
        rect lane = rect_cut_bottom(plot, clamp(floorf(plot->h * 0.09F), 19, 36));
        rect_cut_bottom(plot, 4);
        server_name_lane(p, lane, name, "");
        server_paint_threads(p, axis, lane, tracks, count);
    }
}

static void paint_real_waterfall(painter *p, rect panel, const real_server_scene *scene) {
    const server_row *row = present_row(scene);
    rect plot = paint_panel(p, panel, NULL);
    rect title = panel_title_row(panel);
    server_paint_legend(p, &title, false);
    paint_word(p, &title, pen_of(FACE_SANS_BOLD, TEXT_BODY, p->theme->muted), "Requests", 5);
    paint_text(p, title, pen_muted(p, TEXT_BODY),
               label_of("to %s, in real Node", scene->name).text);
    rect_cut_top(&plot, 20);
    rect_cut_left(&plot, LANE_NAMES);
    rect ticks = rect_cut_top(&plot, 22);
    time_axis axis = {row->to - time_shown(row), row->to, row->to, plot.x, plot.w - 4};
    paint_axis(p, &axis, 0, ticks, plot);
    paint_tracks_of(p, &axis, &plot, scene->record, LL_TRACK_WORKER, "Workers");
    paint_tracks_of(p, &axis, &plot, scene->record, LL_TRACK_POOL, "Pool");
    paint_tracks_of(p, &axis, &plot, scene->record, LL_TRACK_MAIN, "Event loop");
    rect_cut_bottom(&plot, 6);
    bool has_both = *row->routes[ROUTE_LOAD].path.text && *row->routes[ROUTE_PROBE].path.text;
    for (route_role role = 0; role < ROUTE_COUNT; role++) {
        const route_figures *route = &row->routes[role];
        if (!*route->path.text) {
            continue;
        }
        rect lane =
            rect_cut_top(&plot, has_both && role == ROUTE_LOAD ? floorf(plot.h / 2) : plot.h);
        if (has_both && role == ROUTE_LOAD) {
            server_paint_divider(p, rect_cut_bottom(&lane, LANE_GAP));
        }
        label pace =
            role == ROUTE_LOAD ? cause_load_text(row) : label_of("%d a second", PROBES_A_SECOND);
        server_name_lane(p, lane, route->path.text, pace.text);
        paint_requests(p, &axis, lane, route, &scene->report->recent[role]);
    }
}

// ---- The cause

// As many of its lines as fit above `reserved`, which it takes off the area.
static void paint_excerpt(const painter *p, rect *area, const char *code, uint32_t first_line,
                          float reserved) {
    indexed_source source = source_index(code);
    source.lines_before = first_line - (first_line > 0);
    float room = fmaxf(area->h - reserved - 10, 22);
    rect well = rect_cut_top(area, fminf(source_height(&source, area->w * 0.9F), room) + 10);
    draw_box(p->list, rect_inset(well, -10, 0), 6, p->theme->well);
    painter excerpt = *p;
    excerpt.source_panel = NULL; // it is not the file, so a click must not edit it
    paint_source(&excerpt, rect_inset(well, 0, 5), &source, &(source_look){0});
    source_free(&source);
    rect_cut_top(area, 8);
}

// As many as fit.
static void paint_shares(painter *p, rect area, const server_row *row, float size) {
    const server_cause *cause = &row->cause;
    const struct {
        const char *name;
        double share;
        hue hue;
    } shares[] = {{cause->function.text, cause->own_share, HUE_TASK},
                  {"Garbage collection", cause->gc_share, HUE_TASK},
                  {"Other code", row->utilization - cause->own_share - cause->gc_share, HUE_TASK},
                  {"Loop asleep", 1 - row->utilization, HUE_NEUTRAL},
                  {"Pool in use", cause->pool_share, HUE_RENDERING}};
    float count = 0;
    for (size_t i = 0; i < LL_COUNT(shares); i++) {
        count += shares[i].share >= 0.01 ? 1 : 0;
    }
    // With room, a bar has a line of its own under its name.
    bool is_tall = area.h >= count * size * 2.2F;
    float pitch = floorf(is_tall ? fminf(area.h / count, size * 3.6F) : size * 1.6F);
    for (size_t i = 0; i < LL_COUNT(shares) && area.h >= pitch; i++) {
        if (shares[i].share < 0.01) {
            continue;
        }
        rect bar = rect_cut_top(&area, pitch);
        rect words = is_tall ? rect_cut_top(&bar, size * 1.4F) : rect_cut_left(&bar, size * 12.5F);
        pen pen = pen_muted(p, size);
        paint_text(p, rect_cut_right(&words, size * 3), pen_aligned(pen, ALIGN_RIGHT),
                   label_of("%.0f%%", shares[i].share * 100).text);
        paint_text(p, words, pen, shares[i].name);
        if (is_tall) {
            bar.h = floorf(bar.h * 0.6F);
        } else {
            rect_cut_left(&bar, 10);
            bar = rect_middle(bar, floorf(size * 0.7F));
        }
        draw_box(p->list, bar, 3, p->theme->well);
        bar.w = fmaxf(2, bar.w * clamp((float)shares[i].share, 0, 1));
        draw_box(p->list, bar, 3, paint_hue(p, shares[i].hue).fill);
    }
}

static void paint_cause(painter *p, rect panel, const real_server_scene *scene) {
    const server_row *row = present_row(scene);
    const server_cause *cause = &row->cause;
    bool has_code = cause_names_function(cause) && *scene->report->code;
    label title = has_code ? label_of("%.80s, line %u", cause->file.text, cause->line)
                           : label_of("Where the time goes");
    rect area = paint_panel(p, panel, title.text);
    area.h += 8;
    char text[320];
    cause_explain(row, text, sizeof text);
    float size = floorf(clamp(fminf(area.w / 18, area.h / 22), TEXT_BODY, 28));
    pen prose = pen_of(FACE_SANS, size, p->theme->text);
    float line = floorf(prose.font.size * 1.35F);
    if (has_code) {
        float words = line * (float)text_line_count(p, prose.font, text, area.w) + 8;
        paint_excerpt(p, &area, scene->report->code, cause->line, fmaxf(words, area.h - 270));
    }
    paint_paragraph(p, &area, prose, line, text);
    rect_cut_top(&area, 12);
    paint_shares(p, area, row, prose.font.size);
}

// ---- The figures

static label describe_errors(const server_row *row) {
    route_figures sum = {0};
    for (const route_figures *each = row->routes; each < row->routes + ROUTE_COUNT; each++) {
        sum.bad_statuses += each->bad_statuses;
        sum.timeouts += each->timeouts;
        sum.dropped += each->dropped;
    }
    uint64_t all = route_errors(&sum);
    if (all == 0) {
        return (label){0};
    }
    if (all == sum.dropped) {
        return label_of("%s dropped", label_number(all).text);
    }
    return label_count(all, all == sum.timeouts ? "timeout" : "error");
}

static void paint_real_table(painter *p, rect panel, const real_server_scene *scene) {
    const server_report *report = scene->report;
    const server_row *last = present_row(scene);
    const char *probed = last->routes[ROUTE_PROBE].path.text;
    const char *loaded = last->routes[ROUTE_LOAD].path.text;
    server_table table = {
        .topic = "Version",
        .ground = cause_load_text(last),
        .load = cause_load_text(last),
        .probed = *probed ? label_of("%.60s latency", probed) : label_of("No probe"),
        .loaded = *loaded ? label_of("%.60s latency", loaded) : label_of("No load"),
        .unit = "answers a second",
        .count = report->count,
        .chosen = report->count - 1};
    for (size_t i = 0; i < report->count; i++) {
        const server_row *row = &report->rows[i];
        bool has_other_load = row->clients != last->clients || row->rate != last->rate;
        table.rows[i] = (server_table_row){
            has_other_load ? label_of("%s, %s", row->name.text, cause_load_text(row).text)
                           : row->name,
            row->routes[ROUTE_PROBE].latency,
            row->routes[ROUTE_LOAD].latency,
            row->routes[ROUTE_LOAD].per_second,
            row->loop_delay.p99,
            describe_errors(row)};
    }
    server_paint_table(p, panel, &table);
}

static void paint_real_header(painter *p, rect area, const real_server_scene *scene) {
    const server_row *row = present_row(scene);
    headline headline = cause_headline(row);
    figure busy = {label_of("%.0f%%", row->utilization * 100), "loop busy", HUE_NEUTRAL};
    paint_header(p, area, &headline, &busy, area.w >= 1100);
}

static void paint_all(painter *p, rect area, const real_server_scene *scene) {
    paint_real_header(p, rect_cut_top(&area, HEADER_HEIGHT), scene);
    float table = 56 + (float)scene->report->count * clamp(area.h * 0.055F, 24, 48);
    paint_real_table(p, rect_cut_bottom(&area, floorf(table)), scene);
    rect_cut_bottom(&area, PANEL_GAP);
    if (area.w >= 900) {
        rect column = server_cut_side(&area);
        server_paint_delay(p, &column, &present_row(scene)->loop_delay);
        paint_cause(p, column, scene);
    }
    paint_real_waterfall(p, area, scene);
    if (*scene->report->obstacle.text) {
        paint_toast(p, area, HUE_BAD, scene->report->obstacle.text);
    } else if (scene->has_ended && scene->has_failed) {
        paint_toast(p, area, HUE_BAD, "The program has failed; the live view's console says why");
    } else if (scene->has_ended) {
        paint_toast(p, area, HUE_NEUTRAL, "The program has ended");
    }
}

static void paint_before_load(painter *p, rect area, const real_server_scene *scene) {
    const server_report *report = scene->report;
    headline words = {HUE_NEUTRAL, label_of("%s", scene->name), label_of("does not listen yet")};
    const char *notice = "Requests start when it listens.";
    if (*report->obstacle.text) {
        words.detail = label_of("gets no requests");
        notice = report->obstacle.text;
    } else if (scene->has_ended) {
        words.detail = label_of("has ended");
        notice = "The console in the live view has its output.";
    } else if (report->port) {
        words.detail = label_of("listens on port %u", report->port);
        notice = "Press 7 to send requests to /, or start looplab with --at 0ms:load=PATH";
    }
    paint_header(p, rect_cut_top(&area, HEADER_HEIGHT), &words, NULL, 0);
    paint_notice(p, paint_panel(p, area, NULL), notice);
}

void paint_real_server(painter *p, rect area, const real_server_scene *scene, server_panel only) {
    static void (*const parts[])(painter *, rect, const real_server_scene *) = {
        [SERVER_PANEL_ALL] = paint_all,
        [SERVER_PANEL_TIMELINE] = paint_real_waterfall,
        [SERVER_PANEL_HANDLER] = paint_cause,
        [SERVER_PANEL_FIGURES] = paint_real_table};
    if (scene->report->count == 0) {
        paint_before_load(p, area, scene);
    } else {
        parts[only](p, area, scene);
    }
}
