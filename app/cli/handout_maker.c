#include "app/cli/handout_maker.h"

#include "app/base/file_name.h"
#include "app/base/strbuf.h"
#include "app/session/description.h"
#include "render/views/widgets/frame.h"

// Past this, a stop's motion jumps to its end.
#define LONGEST_MOTION (10 * LL_SECOND)
// Every frame at 60 Hz. A real page's are photographs, and weigh ten times as much.
#define FRAME_PERIOD (15 * LL_MS)
#define REAL_FRAME_PERIOD (60 * LL_MS)
// For what glides to its place after a click.
#define CLICK_TIME (500 * LL_MS)

void handout_maker_open(handout_maker *self, session *session) {
    const talk *talk = session_setup_of(session)->talk;
    const char *title = talk->count > 0 ? talk_line(talk, 0, "title") : NULL;
    if (!title && talk->name) {
        title = name_without_folder(talk->name);
    }
    if (!title) {
        title = session_subject_name(session) ? session_subject_name(session) : "looplab";
    }
    *self = (handout_maker){
        handout_create(title, session_settings(session)->theme, session_fonts(session)), session};
}

void handout_maker_enter_stop(handout_maker *self) {
    session *session = self->session;
    session_description stop = session_describe(session);
    const char *subject = session_subject_name(session);
    // A stop without words is named by a file, whose folder is nobody else's business.
    const char *name = stop.name[0] == '/' ? name_without_folder(stop.name) : stop.name;
    if (stop.begins_stop) {
        handout_begin_stop(self->handout, name[0] || !subject ? name : subject, stop.chapter,
                           name[0] && strcmp(name, stop.caption) == 0);
    }
    self->shown = self->next_frame = 0;
}

bool handout_maker_films(const handout_maker *self) {
    session *session = self->session;
    return self->handout && !session_shows_slide(session) &&
           !session_settings(session)->view->show_slide && self->shown < LONGEST_MOTION;
}

static void add_picture(handout_maker *self) {
    session_draw(self->session, &self->list, true);
    handout_add_frame(self->handout, &self->list, session_describe(self->session).view_height,
                      self->shown);
}

void handout_maker_add_frame(handout_maker *self, ll_time elapsed) {
    self->shown += elapsed;
    if (handout_maker_films(self) && self->shown >= self->next_frame) {
        self->next_frame =
            self->shown + (session_is_real(self->session) ? REAL_FRAME_PERIOD : FRAME_PERIOD);
        add_picture(self);
    }
}

// Every view's header begins with a title and a sentence, which may take two lines.
static void read_header(const draw_list *list, strbuf *title, strbuf *detail) {
    float detail_x = 0;
    for (const draw_item *item = list->items; item < list->items + list->count; item++) {
        if (item->kind != DRAW_TEXT || item->rect.y > HEADER_HEIGHT) {
            continue;
        }
        if (title->length == 0) {
            strbuf_add(title, item->font.face == FACE_SANS_BOLD && item->rect.x < 4 * MARGIN
                                  ? draw_item_text(list, item)
                                  : "");
        } else if (item->font.face == FACE_SANS &&
                   (detail->length == 0 ? item->rect.x < list->size.w / 2
                                        : item->rect.x == detail_x)) {
            detail_x = item->rect.x;
            strbuf_printf(detail, "%s%s", detail->length ? " " : "", draw_item_text(list, item));
        }
    }
}

static void read_slide(const slide_text *slide, strbuf *title, strbuf *detail) {
    strbuf_add(title, slide->title);
    for (size_t i = 0; i < slide->line_count; i++) {
        strbuf_printf(detail, "%s%s", i > 0 ? "\n" : "", slide->lines[i]);
    }
}

static void add_slide(handout_maker *self, const quiz *quiz) {
    session *session = self->session;
    const stop_content *stop = &session_settings(session)->stop;
    session_description description = session_describe(session);
    slide_words words = {description.caption, stop->myth, stop->fact, .quiz = quiz};
    strbuf title = {0};
    strbuf detail = {0};
    if (!quiz) {
        add_picture(self);
    }
    if (session_shows_slide(session)) {
        read_slide(&stop->slide, &title, &detail);
    } else if (!session_settings(session)->view->has_own_runs) {
        words.source = session_subject(session)->source;
    }
    if (description.has_header && !quiz) {
        read_header(&self->list, &title, &detail);
    }
    words.title = title.data;
    words.detail = detail.data;
    handout_end_slide(self->handout, &words);
    strbuf_free(&title);
    strbuf_free(&detail);
}

// False if it would lead to the next stop.
static bool click(session *session) {
    const view *view = session_settings(session)->view;
    bool is_kept = view->act && !session_shows_slide(session) &&
                   view->act(session_view_state(session, view), session,
                             &(action){.row = action_named("next")});
    // Only the picture is to move on, not the script.
    bool was_paused = session_is_paused(session);
    if (is_kept) {
        session_set_paused(session, true);
        session_advance(session, session_run_time(session) + CLICK_TIME, LL_NEVER);
        session_set_paused(session, was_paused);
    }
    return is_kept;
}

static bool read_quiz(session *session, quiz *quiz) {
    const view *view = session_settings(session)->view;
    return view->quiz && !session_shows_slide(session) &&
           view->quiz(session_view_state(session, view), session, quiz);
}

void handout_maker_finish_stop(handout_maker *self) {
    session *session = self->session;
    session_settle(session, LL_NEVER);
    // Slides that repeat are not counted, so the clicks have a limit of their own.
    size_t clicks = 0;
    do {
        quiz quiz;
        if (!read_quiz(session, &quiz)) {
            add_slide(self, NULL);
        } else if (quiz.is_answered || (click(session) && read_quiz(session, &quiz))) {
            add_slide(self, &quiz); // the player asks it, and then tells
        }
    } while (!handout_is_too_large(self->handout) && ++clicks < 100 * HANDOUT_MOST_SLIDES &&
             click(session));
}

char *handout_maker_close(handout_maker *self, const char *path) {
    char *error = path ? handout_save(self->handout, path) : NULL;
    handout_destroy(self->handout);
    draw_list_free(&self->list);
    return error;
}
