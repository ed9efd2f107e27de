// It is laid out once, on a sheet of fixed size, so that nothing moves but the marker and the
// cards.
#include "render/views/loop/picture.h"

#include <stdlib.h>
#include <string.h>

#include "loop/memory.h"

static const extent SHEET = {1216, 448};
static const ring_shape BROWSER_RING = {{686, 234}, 168, 184, 24};
static const ring_shape NODE_RING = {{608, 210}, 182, 0, 24};
static const float LANE_HEIGHT = 40, TALL_LANE = 54, TITLE_WIDTH = 124, CARD_GAP = 5,
                   CARD_PADDING = 10;
static const float LANES_END = 440; // of a browser's, at the left
static const float NODE_LANE = 284;
static const float EASING_SECONDS = 0.1F;
static const font TITLE_FONT = {FACE_SANS, 19};

typedef struct {
    painter *p;
    const loop_picture *picture;
    const ring_shape *ring;
    float lane_height;
    moving_card placed[LOOP_MOVING_CARDS];
    struct {
        const loop_card *card;
        bool is_solid;
    } looks[LOOP_MOVING_CARDS];
    size_t count;
} sheet;

// ---- Cards

static font card_font(float height) {
    return (font){FACE_MONO_BOLD, clamp(roundf(height * 0.52F), TEXT_LARGE, 23)};
}

static float eased(float from, float to, float share) {
    return fabsf(to - from) < 0.25F ? to : from + (to - from) * share;
}

// A card that is new comes from `origin`. They are drawn last, since they fly over everything.
static void place_card(sheet *sheet, const loop_card *card, rect box, point origin, bool is_solid) {
    const loop_motion *motion = sheet->picture->motion;
    rect from = {origin.x - box.w / 2, origin.y - box.h / 2, box.w, box.h};
    for (size_t i = 0; i < motion->card_count; i++) {
        if (motion->cards[i].key == card->key) {
            from = motion->cards[i].box;
        }
    }
    float seconds = sheet->picture->seconds;
    float share = seconds > 0 ? 1 - expf(-seconds / EASING_SECONDS) : 1;
    box = (rect){eased(from.x, box.x, share), eased(from.y, box.y, share),
                 eased(from.w, box.w, fminf(1, 3 * share)), eased(from.h, box.h, share)};
    sheet->placed[sheet->count] = (moving_card){card->key, box};
    sheet->looks[sheet->count].card = card;
    sheet->looks[sheet->count++].is_solid = is_solid;
}

static void paint_cards(const sheet *sheet) {
    painter *p = sheet->p;
    for (size_t i = 0; i < sheet->count; i++) {
        const loop_card *card = sheet->looks[i].card;
        hue_colors colors = paint_hue(p, card->hue);
        bool is_solid = sheet->looks[i].is_solid;
        rect box = sheet->placed[i].box;
        draw_box(p->list, box, 7, is_solid ? colors.fill : colors.tint);
        draw_outline(p->list, box, 7, 1.5F, colors.fill);
        pen pen = {card_font(box.h), is_solid ? p->theme->on_fill : colors.ink, ALIGN_CENTER};
        rect room = rect_inset(box, CARD_PADDING - 3, 0);
        if (text_width(p, pen.font, card->text.text) > room.w) {
            pen.font = (font){FACE_SANS_BOLD, TEXT_LARGE}; // which is narrower
        }
        paint_text(p, room, pen, card->text.text);
    }
}

// ---- Lanes

static rect cut_at_head(rect *room, float width, bool flows_right) {
    return flows_right ? rect_cut_right(room, width) : rect_cut_left(room, width);
}

static void place_cards(sheet *sheet, const loop_lane *lane, rect room, bool flows_right) {
    painter *p = sheet->p;
    // Only a script queues microtasks and frame callbacks, and starts timers.
    bool comes_from_stack = lane->hue != HUE_INPUT && sheet->picture->state->stack_count > 0;
    rect lane_box = room;
    size_t shown = 0;
    for (; shown < lane->listed; shown++) {
        const loop_card *card = &lane->cards[shown];
        float width = ceilf(text_width(p, card_font(room.h), card->text.text)) + 2 * CARD_PADDING;
        label after = label_of("+%s", label_number(lane->count - shown - 1).text);
        float spare =
            room.w -
            (shown + 1 < lane->count ? text_width(p, card_font(room.h), after.text) + 8 : 0);
        if (shown > 0 && width > spare) {
            break;
        }
        width = fminf(width, spare);
        rect whole = lane_box;
        point tail = rect_center(cut_at_head(&whole, width, !flows_right));
        place_card(sheet, card, cut_at_head(&room, width, flows_right),
                   comes_from_stack && lane->hue != HUE_TASK ? sheet->ring->center : tail, false);
        cut_at_head(&room, CARD_GAP, flows_right);
    }
    if (shown < lane->count) {
        pen pen = {card_font(room.h), paint_hue(p, lane->hue).ink,
                   flows_right ? ALIGN_RIGHT : ALIGN_LEFT};
        paint_text(p, room, pen, label_of("+%s", label_number(lane->count - shown).text).text);
    }
}

// The next job stands at the end that is nearer the ring. Returns that end.
static point paint_lane(sheet *sheet, loop_lane_name name, float left, float right, float middle,
                        bool has_title) {
    painter *p = sheet->p;
    const loop_lane *lane = &sheet->picture->state->lanes[name];
    bool flows_right = right < sheet->ring->center.x;
    rect box = {left, middle - sheet->lane_height / 2, right - left, sheet->lane_height};
    bool is_tall = sheet->lane_height > LANE_HEIGHT;
    if (has_title) {
        rect title = cut_at_head(&box, TITLE_WIDTH, !flows_right);
        color ink = lane->count > 0 ? p->theme->text : p->theme->muted;
        paint_text(
            p, title,
            (pen){{FACE_SANS, is_tall ? 21 : 19}, ink, flows_right ? ALIGN_LEFT : ALIGN_RIGHT},
            lane->title);
    }
    if (name == LANE_OF_WAITING) {
        draw_outline(p->list, box, 9, 1.5F, p->theme->rule);
    } else {
        draw_box(p->list, box, 9, p->theme->well);
    }
    if (lane->count == 0) {
        pen pen = {{FACE_SANS, is_tall ? 21 : TEXT_LARGE},
                   paint_hue(p, lane->hue).ink,
                   flows_right ? ALIGN_RIGHT : ALIGN_LEFT};
        bool fits = text_width(p, pen.font, lane->traffic.text) <= box.w - 24;
        paint_text(p, rect_inset(box, 12, 0), pen, fits ? lane->traffic.text : lane->rate.text);
        if (name == LANE_OF_INPUT && sheet->picture->takes_clicks && !*lane->traffic.text) {
            pen.color = p->theme->muted;
            paint_text(p, rect_inset(box, 12, 0), pen, "click anywhere");
        }
    }
    place_cards(sheet, lane, rect_inset(box, 4, 4), flows_right);
    return (point){flows_right ? rect_right(box) : box.x, middle};
}

static color feeder_color(const painter *p) {
    return color_mix(p->theme->panel, p->theme->muted, 0.5F);
}

static void paint_feeder(painter *p, point from, point to) {
    float length = fmaxf(1, hypotf(to.x - from.x, to.y - from.y));
    draw_line(p->list, from, to, 2.5F, feeder_color(p));
    paint_chevron(p, to, (point){(to.x - from.x) / length, (to.y - from.y) / length}, 7,
                  feeder_color(p));
}

// A lane for each task source that the run may use, around the middle of the task's station.
static void paint_task_lanes(sheet *sheet, size_t count) {
    static const float BUS = LANES_END + 20;
    painter *p = sheet->p;
    float pitch = sheet->lane_height + (count <= 4 ? 12 : 6);
    point task = ring_station_point(sheet->ring, STATION_TASK, ring_band(sheet->ring) / 2 + 16);
    float first = task.y - pitch * (float)(count - 1) / 2;
    float y = first - pitch;
    for (loop_lane_name name = LANE_OF_INPUT; name <= LANE_OF_IDLE_CALLBACKS; name++) {
        if (sheet->picture->state->shown & lane_bit(name)) {
            y += pitch;
            paint_lane(sheet, name, 0, LANES_END, y, true);
            draw_line(p->list, (point){LANES_END + 4, y}, (point){BUS, y}, 2.5F, feeder_color(p));
        }
    }
    draw_line(p->list, (point){BUS, first}, (point){BUS, y}, 2.5F, feeder_color(p));
    paint_feeder(p, (point){BUS, task.y}, task);
}

static void paint_browser_lanes(sheet *sheet) {
    painter *p = sheet->p;
    const ring_shape *ring = sheet->ring;
    point head = paint_lane(sheet, LANE_OF_FRAME_CALLBACKS, 892, SHEET.w, 22, true);
    point below = {head.x + 80, head.y + LANE_HEIGHT / 2 + 4};
    paint_feeder(p, below, (point){below.x, below.y + 24});

    size_t sources = 0;
    for (loop_lane_name name = LANE_OF_INPUT; name <= LANE_OF_IDLE_CALLBACKS; name++) {
        sources += (sheet->picture->state->shown & lane_bit(name)) != 0;
    }
    sheet->lane_height = clamp(280 / (float)sources - 8, LANE_HEIGHT, TALL_LANE);
    point loop = ring_station_point(ring, STATION_MICROTASKS, ring->radius * 0.21F);
    head = paint_lane(sheet, LANE_OF_MICROTASKS, 0, LANES_END + 40, loop.y - 12, true);
    paint_feeder(p, (point){head.x + 4, head.y}, (point){loop.x - 54, head.y});
    paint_task_lanes(sheet, sources);
    paint_lane(sheet, LANE_OF_WAITING, 0, LANES_END, SHEET.h - sheet->lane_height / 2 - 2, true);
}

// A phase's name stands between its queue and the ring.
static void paint_phase_lane(sheet *sheet, loop_lane_name name, loop_station station) {
    rect title = ring_label_box(sheet->p, sheet->ring, station);
    float y = rect_center(title).y;
    if (title.x < sheet->ring->center.x) {
        float head = NODE_LANE;
        paint_lane(sheet, name, 0, head, y, false);
        paint_feeder(sheet->p, (point){head + 6, y}, (point){title.x - 12, y});
    } else {
        float head = SHEET.w - NODE_LANE;
        paint_lane(sheet, name, head, SHEET.w, y, false);
        paint_feeder(sheet->p, (point){head - 6, y}, (point){rect_right(title) + 12, y});
    }
}

// What a thread does, or an empty label. At full speed, that is its longest job of late.
static label pool_job(ll_track *thread, const loop_state *state) {
    ll_time since = state->now - (state->ring.is_blurred ? LOOP_NOTICEABLE : 0);
    ll_spans jobs = ll_track_read(thread, 0, (ll_range){since, state->now, state->now, 0});
    const ll_span *longest = NULL;
    for (size_t i = 0; i < jobs.count; i++) {
        const ll_span *job = &jobs.items[i];
        if ((job->open || state->ring.is_blurred) && (!longest || job->busy > longest->busy)) {
            longest = job;
        }
    }
    label name = {""};
    if (longest) {
        name = label_of("%s", longest->name ? longest->name : "jobs");
    }
    free(jobs.items);
    return name;
}

// A box for each of the first four threads, filled while it works.
static void paint_pool(const sheet *sheet, rect area) {
    enum { SHOWN = 4 };
    painter *p = sheet->p;
    ll_track *threads[SHOWN] = {NULL};
    size_t count = 0;
    ll_track *track = NULL;
    for (size_t i = 0; (track = ll_record_track(sheet->picture->record, i)); i++) {
        if (ll_track_role_of(track) == LL_TRACK_POOL && count++ < SHOWN) {
            threads[count - 1] = track;
        }
    }
    paint_text(p, rect_cut_top(&area, 28), (pen){TITLE_FONT, p->theme->muted, ALIGN_LEFT},
               count > SHOWN ? label_of("Thread pool: 4 of %zu", count).text : "Thread pool");
    float width = (area.w + CARD_GAP) / 2;
    for (size_t i = 0; i < SHOWN; i++) {
        rect box = {area.x + width * (float)(i % 2), area.y + (i < 2 ? 0 : 37.0F), width - CARD_GAP,
                    32};
        label job = threads[i] ? pool_job(threads[i], sheet->picture->state) : (label){""};
        draw_box(p->list, box, 7, *job.text ? paint_hue(p, HUE_GOOD).fill : p->theme->well);
        pen pen = {{FACE_SANS_BOLD, TEXT_LARGE}, p->theme->on_fill, ALIGN_CENTER};
        paint_text(p, rect_inset(box, 4, 0), pen, job.text);
    }
}

static void paint_node_lanes(sheet *sheet) {
    painter *p = sheet->p;
    paint_phase_lane(sheet, LANE_OF_TIMERS, STATION_TIMERS);
    paint_phase_lane(sheet, LANE_OF_PENDING, STATION_PENDING);
    paint_phase_lane(sheet, LANE_OF_POLL, STATION_POLL);
    paint_phase_lane(sheet, LANE_OF_CHECK, STATION_CHECK);
    paint_phase_lane(sheet, LANE_OF_CLOSE, STATION_CLOSE);
    paint_lane(sheet, LANE_OF_WAITING, 0, 390, 392, true);
    paint_text(p, (rect){0, 112, 390, 26}, (pen){TITLE_FONT, paint_hue(p, HUE_MICROTASK).ink},
               "After every callback, in the small loops:");
    paint_lane(sheet, LANE_OF_TICKS, 0, 390, 164, true);
    paint_lane(sheet, LANE_OF_MICROTASKS, 0, 390, 210, true);
    paint_pool(sheet, (rect){SHEET.w - NODE_LANE, 96, NODE_LANE, 100});
}

// ---- Inside the ring

static void paint_centred(painter *p, point center, float width, pen pen, const char *text) {
    paint_text(p, (rect){center.x - width / 2, center.y - 20, width, 40},
               pen_aligned(pen, ALIGN_CENTER), text);
}

static void paint_pace_of_loop(const sheet *sheet) {
    painter *p = sheet->p;
    const loop_state *state = sheet->picture->state;
    point center = sheet->ring->center;
    double percent = 100 * (double)(1 - state->asleep);
    color ink = p->theme->text;
    paint_centred(p, (point){center.x, center.y - 34}, 220, pen_of(FACE_SANS_BOLD, 56, ink),
                  percent < 1 ? "<1%" : label_of("%.0f%%", percent).text);
    paint_centred(p, (point){center.x, center.y + 12}, 220, pen_of(FACE_SANS_BOLD, 24, ink),
                  "busy");
    label turns = label_count(state->turns, state->ring.is_node ? "task" : "turn");
    paint_centred(
        p, (point){center.x, center.y + 44}, 260, (pen){TITLE_FONT, p->theme->muted},
        label_of("%s %s", turns.text, state->now < LL_SECOND ? "so far" : "a second").text);
}

static void paint_stack(sheet *sheet) {
    static const float WIDTH = 200, HEIGHT = 38, PITCH = 42;
    painter *p = sheet->p;
    const loop_state *state = sheet->picture->state;
    point center = sheet->ring->center;
    center.x += state->ring.is_node ? 0 : 20; // clear of the task's small loop
    // Style, layout and paint are the browser's own work, with no script under way.
    loop_station station = state->ring.place.station;
    size_t count = station >= STATION_STYLE && station <= STATION_PAINT ? 0 : state->stack_count;
    float rows = fmaxf(2, (float)count);
    float bottom = center.y + (rows > 3 ? 76 : 48);
    paint_centred(p, (point){center.x, bottom - rows * PITCH - 18}, WIDTH,
                  (pen){TITLE_FONT, p->theme->muted}, "Call stack");
    rect well = {center.x - WIDTH / 2 - 4, bottom - rows * PITCH, WIDTH + 8, rows * PITCH + 4};
    draw_box(p->list, well, 10, p->theme->well);
    if (count == 0) {
        paint_centred(p, rect_center(well), WIDTH, (pen){TITLE_FONT, p->theme->muted}, "empty");
    }
    for (size_t i = 0; i < count; i++) {
        rect box = {center.x - WIDTH / 2, bottom - HEIGHT - PITCH * (float)i, WIDTH, HEIGHT};
        place_card(sheet, &state->stack[i], box, rect_center(box), i + 1 == count);
    }
    if (state->ring.is_stuck) {
        paint_centred(p, (point){center.x, bottom + 28}, WIDTH,
                      pen_of(FACE_SANS_BOLD, 24, paint_hue(p, HUE_BAD).ink),
                      label_of("%s so far", label_duration(state->busy).text).text);
    } else if (state->ring.is_node && state->ring.is_asleep &&
               state->ring.place.station == STATION_POLL) {
        paint_centred(p, (point){center.x, bottom + 28}, WIDTH,
                      pen_of(FACE_SANS_BOLD, 22, p->theme->muted), "Asleep in poll");
    }
}

// Between the two ways down.
static void paint_frame_note(const sheet *sheet) {
    painter *p = sheet->p;
    const loop_state *state = sheet->picture->state;
    const ring_shape *ring = sheet->ring;
    point center = {ring->center.x + ring->radius + ring->stretch / 2 - 6, ring->center.y - 4};
    label lines[] = {label_of("Rendering"), label_of("only when a"), label_of("frame is due")};
    hue hue = state->ring.frame_is_due ? HUE_RENDERING : HUE_NEUTRAL;
    if (state->frames_missed > 0) {
        hue = HUE_BAD;
        lines[0] = label_number(state->frames_missed);
        lines[1] = label_of(state->frames_missed == 1 ? "frame" : "frames");
        lines[2] = label_of(state->compositor_goes_on ? "frozen" : "dropped");
    } else if (state->ring.frame_is_due && !state->ring.is_blurred) {
        lines[1] = label_of("a frame");
        lines[2] = label_of("is due");
    }
    color ink = paint_hue(p, hue).ink;
    bool is_figure = state->frames_missed > 0;
    paint_centred(p, (point){center.x, center.y - (is_figure ? 26 : 18)}, 150,
                  pen_of(FACE_SANS_BOLD, is_figure ? 44 : 22, ink), lines[0].text);
    for (size_t i = 1; i < LL_COUNT(lines); i++) {
        paint_centred(p, (point){center.x, center.y - 12 + 23 * (float)i}, 150,
                      (pen){TITLE_FONT, is_figure ? ink : p->theme->muted}, lines[i].text);
    }
}

static void paint_checkpoint_key(painter *p) {
    rect row = {800, SHEET.h - 24, SHEET.w - 800, 24};
    pen pen = {{FACE_SANS, TEXT_LARGE}, p->theme->muted, ALIGN_RIGHT};
    rect_cut_right(&row, paint_text(p, row, pen, "microtasks, after each listener and rAF") + 8);
    rect loop = rect_middle(rect_cut_right(&row, 20), 20);
    draw_outline(p->list, loop, 10, 4,
                 color_mix(p->theme->panel, paint_hue(p, HUE_MICROTASK).fill, 0.6F));
}

static void paint_sheet(painter *p, const loop_picture *picture) {
    const loop_state *state = picture->state;
    ring_shape ring = state->ring.is_node ? NODE_RING : BROWSER_RING;
    if (!picture->has_queues) {
        ring.center.x = (SHEET.w - ring.stretch) / 2;
    }
    sheet sheet = {p, picture, &ring, LANE_HEIGHT};
    if (picture->has_queues) {
        (state->ring.is_node ? paint_node_lanes : paint_browser_lanes)(&sheet);
    }
    if (!state->ring.is_node) {
        paint_frame_note(&sheet);
        paint_checkpoint_key(p);
    }
    if (state->ring.is_blurred) {
        paint_pace_of_loop(&sheet);
    } else {
        paint_stack(&sheet);
    }
    loop_motion *motion = picture->motion;
    paint_ring(p, &ring, &state->ring, ring_follow(&motion->ring, &state->ring, picture->seconds));
    paint_cards(&sheet);
    memcpy(motion->cards, sheet.placed, sheet.count * sizeof *sheet.placed);
    motion->card_count = sheet.count;
}

void paint_loop_picture(painter *p, rect area, const loop_picture *picture) {
    float scale = fminf(area.w / SHEET.w, area.h / SHEET.h);
    draw_list list = {0};
    draw_list_begin(&list, SHEET, (color){0});
    paint_sheet(&(painter){&list, p->ruler, p->theme, NO_POINTER}, picture);
    point corner = {area.x + (area.w - SHEET.w * scale) / 2,
                    area.y + (area.h - SHEET.h * scale) / 2};
    draw_list_append(p->list, &list, 0, list.count, corner, scale);
    draw_list_free(&list);
    if (*picture->pace.text) {
        rect row = {area.x, area.y - 2, area.w, CHIP_HEIGHT};
        paint_chip(p, &row, HUE_NEUTRAL, true, picture->pace.text);
    }
}
