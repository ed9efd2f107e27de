// A stretch of one run: its exports, its health checks, and the threads that served them. The runs
// of a scene all show the same stretch, so that their pictures can be compared.

#include "render/views/node/gauge.h"
#include "render/views/server/parts.h"

static const float CLIENT_PITCH = 7;

// With clients in step: the time that one thread needs to serve each once. At a fixed rate: around
// a health check that the first run's p99 stands for.
static time_axis choose_stretch(const server_scene *scene, rect plot) {
    const server_run *run = scene->runs[0];
    time_axis axis = {.now = server_chosen(scene)->duration, .x = plot.x, .w = plot.w};
    if (!run->setup.rate) {
        ll_time each = (run->setup.clients + run->setup.instances - 1) / run->setup.instances;
        axis.to = ll_time_max(each * SERVER_WORK * 27 / 25, 250 * LL_MS);
        return axis;
    }
    ll_time width = ll_time_max(800 * LL_MS, 3 * run->checks.latency.p99);
    for (size_t i = 0; i < run->checks.count; i++) {
        const server_request *check = &run->checks.items[i];
        if (check->answered - check->sent == run->checks.latency.p99) {
            axis.from = ll_time_max(0, check->sent - width / 3);
        }
    }
    axis.to = axis.from + width;
    return axis;
}

static bool is_in_view(const time_axis *axis, const server_request *request) {
    return request->sent < axis->to && request->answered > axis->from;
}

static void describe(painter *p, rect bar, const server_request *request) {
    if (paint_hover(p, bar, request->pieces ? "GET /export" : "GET /health")) {
        tooltip_add(
            p, label_of("Answered after %s", label_wait(request->answered - request->sent).text));
        tooltip_add(p, label_of("Read after %s", label_wait(request->read - request->sent).text));
    }
}

// Work is as tall as the row and waiting is a line, so they differ in shape too.
static void paint_request(painter *p, const time_axis *axis, rect row, const server_run *run,
                          const server_request *request, color waiting) {
    rect whole = axis_span(axis, row, request->sent, request->answered, 0);
    rect tall = rect_middle(row, clamp(row.h - 1, 4, 16));
    draw_box(p->list, rect_middle(whole, clamp(row.h * 0.3F, 2, 4)), 0, waiting);
    describe(p, whole, request);
    if (!request->pieces) {
        rect dot = rect_middle((rect){rect_right(whole) - 2.5F, row.y, 5, row.h}, 5);
        draw_box(p->list, dot, 2.5F, paint_hue(p, HUE_GOOD).fill);
        return;
    }
    rect query = axis_span(axis, tall, request->read, request->read + SERVER_QUERY, 2);
    draw_box(p->list, query, 0, paint_hue(p, HUE_RENDERING).fill);
    ll_time length = SERVER_WORK / (ll_time)run->piece_count;
    for (const ll_time *start = request->pieces; start < request->pieces + run->piece_count;
         start++) {
        draw_box(p->list, axis_span(axis, tall, *start, *start + length, 2), 0,
                 paint_hue(p, HUE_TASK).fill);
    }
}

// A row for each of some clients; returns a word on how many. Their later requests are fainter, so
// that the first ones keep their outline.
static label paint_by_client(painter *p, const time_axis *axis, rect lane, const server_run *run) {
    size_t clients = run->setup.clients;
    size_t rows = (size_t)clamp(floorf(lane.h / CLIENT_PITCH), 1, (float)clients);
    float pitch = lane.h / (float)rows;
    for (size_t i = 0; i < run->exports.count; i++) {
        const server_request *request = &run->exports.items[i];
        size_t row = request->client * rows / clients;
        bool is_last_of_row = (request->client + 1) * rows / clients > row;
        if (is_last_of_row && is_in_view(axis, request)) {
            paint_request(p, axis, (rect){lane.x, lane.y + pitch * (float)row, lane.w, pitch}, run,
                          request, color_fade(server_waiting_color(p), i < clients ? 1 : 0.35F));
        }
    }
    return label_of("%zu of %zu", rows, clients);
}

static void name_slowest(painter *p, rect lane, rect bar, const server_request *request) {
    ll_time latency = request->answered - request->sent;
    // Later requests lie below and to the right.
    bar.y -= 8;
    row_labels labels = {.row = lane};
    labels_avoid(&labels, bar);
    pen pen = pen_of(FACE_SANS_BOLD, TEXT_SMALL, paint_hue(p, HUE_BAD).ink);
    if (latency > 5 * LL_MS && lane.h > 20) {
        labels_put_beside(p, &labels, bar, pen,
                          label_of("waited %s", label_wait(latency).text).text, true);
    }
}

// A row for each request in the order of sending, or for every so many. Returns a word on that.
static label paint_in_order(painter *p, const time_axis *axis, rect lane, const server_run *run,
                            const server_endpoint *endpoint) {
    size_t count = 0;
    for (size_t i = 0; i < endpoint->count; i++) {
        count += is_in_view(axis, &endpoint->items[i]);
    }
    size_t stride = (float)count > lane.h ? (size_t)((float)count * 4 / (lane.h + 1)) + 1 : 1;
    size_t rows = (count + stride - 1) / stride;
    rect row = rect_inset(lane, 0, 2);
    row.h = fminf(row.h / fmaxf(1, (float)rows), 18);
    const server_request *slowest = NULL;
    rect slowest_bar = {0};
    for (size_t i = 0, seen = 0; i < endpoint->count; i++) {
        const server_request *request = &endpoint->items[i];
        if (!is_in_view(axis, request) || seen++ % stride != 0) {
            continue;
        }
        paint_request(p, axis, row, run, request, server_waiting_color(p));
        if (!slowest || request->answered - request->sent > slowest->answered - slowest->sent) {
            slowest = request;
            slowest_bar = axis_span(axis, row, request->sent, request->answered, 0);
        }
        row.y += row.h;
    }
    if (slowest && endpoint == &run->checks) {
        name_slowest(p, lane, slowest_bar, slowest);
    }
    unsigned rate = endpoint == &run->checks ? SERVER_CHECKS_A_SECOND : run->setup.rate;
    return stride > 1 ? label_of("1 in %zu shown", stride) : label_of("%u a second", rate);
}

// Takes its lanes off the foot of the plot.
static void paint_thread_lanes(painter *p, const time_axis *axis, rect *plot,
                               const server_scene *scene) {
    const server_run *run = server_chosen(scene);
    ll_track *tracks[SERVER_MOST_INSTANCES];
    float height = clamp(floorf(plot->h * 0.08F), 19, 36);
    size_t count = 0;
    while (count < OTHER_THREADS_SHOWN &&
           (tracks[count] = ll_record_track(run->records[0], count + 1))) {
        count++;
    }
    if (count > 0 || scene->topic == SERVER_BY_POOL_SIZE) {
        rect lane = rect_cut_bottom(plot, height);
        rect_cut_bottom(plot, 4);
        server_name_lane(p, lane, run->setup.handler == SERVER_WORKERS ? "Workers" : "Pool", "");
        if (count > 0) {
            server_paint_threads(p, axis, lane, tracks, count);
        } else {
            draw_box(p->list, lane, 0, p->theme->control);
            paint_text(
                p, lane, (pen){{FACE_SANS, TEXT_SMALL}, p->theme->text, ALIGN_CENTER},
                label_of("%s, all idle", label_count(run->setup.pool_size, "thread").text).text);
        }
    }
    for (count = 0; count < run->setup.instances; count++) {
        tracks[count] = ll_record_main_track(run->records[count]);
    }
    rect lane = rect_cut_bottom(plot, clamp(8 * (float)count - 1, height, 2 * height));
    rect_cut_bottom(plot, LANE_GAP);
    server_name_lane(p, lane, count > 1 ? label_count(count, "loop").text : "Event loop", "");
    server_paint_threads(p, axis, lane, tracks, count);
}

void paint_waterfall(painter *p, rect panel, const server_scene *scene) {
    const server_run *run = server_chosen(scene);
    rect plot = paint_panel(p, panel, NULL);
    rect title = panel_title_row(panel);
    server_paint_legend(p, &title, true);
    paint_word(p, &title, pen_of(FACE_SANS_BOLD, TEXT_BODY, p->theme->muted), "Requests", 5);
    paint_text(p, title, pen_muted(p, TEXT_BODY),
               label_of("of %s", server_load_text(&run->setup).text).text);
    rect_cut_top(&plot, 20);
    rect_cut_left(&plot, LANE_NAMES);
    rect ticks = rect_cut_top(&plot, 22);
    time_axis axis = choose_stretch(scene, plot);
    paint_axis(p, &axis, 0, ticks, plot);
    paint_thread_lanes(p, &axis, &plot, scene);

    rect exports = rect_cut_top(&plot, floorf(plot.h * (run->setup.rate ? 0.4F : 0.62F)));
    server_paint_divider(p, rect_cut_top(&plot, LANE_GAP));
    rect outer = draw_clip(p->list, (rect){plot.x, panel.y, plot.w, panel.h});
    label of_exports = run->setup.rate ? paint_in_order(p, &axis, exports, run, &run->exports)
                                       : paint_by_client(p, &axis, exports, run);
    label of_checks = paint_in_order(p, &axis, plot, run, &run->checks);
    p->list->clip = outer;
    server_name_lane(p, exports, "/export", of_exports.text);
    server_name_lane(p, plot, "/health", of_checks.text);
}
