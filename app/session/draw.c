// A session's whole picture: its view, and what surrounds and covers it.
#include "app/session/description.h"
#include "app/session/editing.h"
#include "app/session/internal.h"
#include "render/views/widgets/frame.h"

enum { MOST_HINTS = 96 };

// What the layouts need at the usual text size.
static const extent WHOLE_VIEW = {1280, 720};

static extent fit_around(const session *session, extent least, double text_size) {
    extent size = session->window.size;
    float scale = fminf(size.w / least.w, size.h / least.h) * (float)text_size;
    return (extent){size.w / scale, size.h / scale};
}

static extent logical_size(const session *session, bool panel_alone) {
    extent panel = session->settings.view->panel_size;
    return fit_around(session, panel_alone && panel.w > 0 ? panel : WHOLE_VIEW,
                      session->settings.text_size);
}

static bool is_panel_alone(const session *session) {
    return session->settings.panel != 0 && !session_shows_slide(session);
}

extent session_logical_size(const session *session) {
    return logical_size(session, is_panel_alone(session));
}

bool session_shows_slide(const session *session) {
    const stop_content *stop = &session->settings.stop;
    return stop->slide.title[0] || stop->slide.line_count > 0 || stop->has_picture;
}

// An earlier stop's caption is not for a slide.
static const char *caption_of(const session *session) {
    bool is_old = session_shows_slide(session) && !session->settings.stop.has_own_caption;
    return is_old ? "" : session->settings.caption;
}

static bool has_myth(const session *session) {
    return session->settings.stop.myth[0] || session->settings.stop.fact[0];
}

rect session_view_area(const session *session, bool panel_alone) {
    extent size = logical_size(session, panel_alone);
    rect area = rect_inset((rect){0, 0, floorf(size.w), floorf(size.h)}, MARGIN, 0);
    rect_cut_top(&area, panel_alone ? MARGIN : 0);
    float footer = panel_alone ? MARGIN : KEY_BAR_HEIGHT;
    bool captions = caption_of(session)[0] || has_myth(session) ||
                    (!panel_alone && session_stop_count(session) > 1);
    rect_cut_bottom(&area, captions ? CAPTION_HEIGHT : footer);
    return area;
}

static key_hint hint_for(const action_row *row, const char *meaning, const char *group) {
    char buffer[32];
    return (key_hint){label_of("%s", action_key_label(row, buffer)), meaning, group};
}

static void draw_key_bar(session *session, painter *p, rect area) {
    key_hint hints[MOST_HINTS];
    size_t count = 0;
    const char *const *names = session->settings.view->key_bar(session);
    for (; names[count]; count++) {
        const action_row *row = action_named(names[count]);
        hints[count] = hint_for(row, row->brief, NULL);
    }
    if (session_is_typing(session)) {
        hints[0] = (key_hint){label_of("Alt"), "with a key acts while you type", NULL};
        hints[1] = (key_hint){label_of("Esc"), "stops, and leaves the field", NULL};
        count = 2;
    }
    if (editing_has_keys(session)) {
        count = editing_hints(session, hints);
    }
    paint_key_bar(p, area, hints, count);
}

static void draw_help(painter *p, rect area) {
    key_hint hints[MOST_HINTS];
    size_t count = 0;
    const action_group *group = NULL;
    for (size_t i = 0; (group = action_group_at(i)); i++) {
        for (const action_row *row = group->rows; row < group->rows + group->count; row++) {
            if (row->keys[0].key && count < MOST_HINTS) {
                hints[count++] = hint_for(row, row->help, group->title);
            }
        }
    }
    paint_help(
        p, area, hints, count,
        "Drop a script, a page or a DevTools trace on the window, or paste code with Ctrl+V. For a "
        "guided talk: looplab tour");
}

static void draw_footer(session *session, painter *p, rect view_area, bool has_toast) {
    rect footer = {view_area.x, rect_bottom(view_area), view_area.w,
                   floorf(p->list->size.h) - rect_bottom(view_area)};
    const stop_content *stop = &session->settings.stop;
    if (has_myth(session)) {
        paint_myth(p, footer, stop->myth, stop->fact, overview_place(session).text);
    } else if (footer.h >= CAPTION_HEIGHT) {
        paint_caption(p, footer, caption_of(session), overview_place(session).text);
    } else if (footer.h >= KEY_BAR_HEIGHT && !has_toast) {
        draw_key_bar(session, p, footer);
    }
}

void session_draw(session *session, draw_list *list, bool for_saving) {
    const settings *settings = &session->settings;
    session->was_drawn_unsettled = session_state(session).is_settling;
    if (session->window.blank && !for_saving) {
        draw_list_begin(list, session_logical_size(session), (color){0, 0, 0, 0xff});
        return;
    }
    // The help is always laid out at the usual size, or it would not fit.
    extent size =
        session->window.shows_help || session->stops.shows_overview || editing_shows_menu(session)
            ? fit_around(session, WHOLE_VIEW, 1)
            : session_logical_size(session);
    draw_list_begin(
        list, size,
        color_fade(settings->theme->background, !(for_saving && session->setup.transparent)));
    painter p = {list,
                 fonts_ruler(session->fonts),
                 settings->theme,
                 for_saving ? NO_POINTER : session->window.pointer,
                 {.count = 0}};
    p.is_bare = list->background.a == 0 && settings->panel != 0;
    rect whole = {0, 0, floorf(size.w), floorf(size.h)};
    if (session->window.shows_help) {
        draw_help(&p, whole);
        return;
    }
    if (editing_draw_menu(session, &p, whole)) {
        return;
    }
    if (session->stops.shows_overview) {
        overview_draw(session, &p, whole);
        return;
    }
    rect area = session_view_area(session, is_panel_alone(session));
    bool error_is_marked = editing_draw_view(session, &p, area, for_saving);
    bool has_toast = !for_saving && session_had_message(session, ll_wall_now());
    draw_footer(session, &p, area, has_toast);
    if (session->open.error && !error_is_marked) {
        rect_cut_top(&area, HEADER_HEIGHT);
        paint_error(&p, area,
                    session->open.stale
                        ? "This does not run. What you see is stale: it is the last good run."
                        : "This does not run. Esc puts this message away.",
                    session->open.error);
    }
    if (has_toast) {
        paint_toast(&p, whole, session->toast.hue, session->toast.text);
    }
    paint_tooltip(&p);
}

bool session_had_message(const session *session, ll_time wall_time) {
    return wall_time < session->toast.until;
}

session_description session_describe(const session *session) {
    const talk *talk = session->stops.talk;
    size_t stop = session->stops.present;
    bool is_talk = session_stop_count(session) > 0;
    bool panel_alone = is_panel_alone(session);
    return (session_description){
        .begins_stop = !is_talk || !talk_continues(talk, stop),
        .name = is_talk ? talk_stop_name(talk, stop) : "",
        .chapter = is_talk ? talk_line(talk, stop, "chapter") : NULL,
        .caption = has_myth(session) ? "" : caption_of(session),
        .view_height = rect_bottom(session_view_area(session, panel_alone)) + 4,
        .has_header = !panel_alone && !session_shows_slide(session),
    };
}
