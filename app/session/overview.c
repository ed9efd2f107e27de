// What a speaker sees of a talk as a whole: the overview of its stops, and the notes.
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "app/session/internal.h"
#include "loop/memory.h"

static const extent NOTES_SIZE = {960, 600};

// The number of a stop, from 1; those that continue one have its number.
static size_t number_of(const session_stops *stops, size_t stop) {
    size_t number = 0;
    for (size_t i = stops->first; i <= stop; i++) {
        number += !talk_continues(stops->talk, i);
    }
    return number;
}

static size_t stop_numbered(const session_stops *stops, size_t number) {
    size_t stop = stops->first;
    for (size_t seen = 1; seen < number && ++stop < stops->end;) {
        seen += !talk_continues(stops->talk, stop);
    }
    return stop;
}

label overview_place(const session *session) {
    const session_stops *stops = &session->stops;
    size_t count = session_stop_count(session) > 1 ? number_of(stops, stops->end - 1) : 0;
    return count > 1 ? label_of("%zu / %zu", number_of(stops, stops->present), count) : (label){""};
}

bool overview_find(const session *session, const char *name, size_t *stop) {
    const session_stops *stops = &session->stops;
    if (session_stop_count(session) == 0) {
        return false;
    }
    char *end = NULL;
    size_t number = strtoul(name, &end, 10);
    *stop = number > 0 && !*end ? stop_numbered(stops, number) : talk_find(stops->talk, name);
    return *stop >= stops->first && *stop < stops->end;
}

// ---- The overview

void overview_toggle(session *session) {
    session_stops *stops = &session->stops;
    if (session_stop_count(session) < 2) {
        session_complain(session, "there is no talk; looplab tour gives one");
        return;
    }
    stops->shows_overview = !stops->shows_overview;
    stops->chosen = number_of(stops, stops->present) - 1;
}

void overview_draw(session *session, painter *p, rect area) {
    session_stops *stops = &session->stops;
    overview_entry *entries = ll_alloc(session_stop_count(session), sizeof *entries);
    size_t count = 0;
    for (size_t i = stops->first; i < stops->end; i++) {
        if (!talk_continues(stops->talk, i)) {
            entries[count] = (overview_entry){talk_line(stops->talk, i, "chapter"),
                                              talk_stop_name(stops->talk, i), count + 1};
            count++;
        }
    }
    size_t pointed = paint_overview(
        p, area, &(overview){entries, count, number_of(stops, stops->present) - 1, stops->chosen});
    stops->pointed = pointed < count ? pointed + 1 : 0;
    free(entries);
}

static void jump(session *session, size_t number) {
    session->stops.shows_overview = false;
    session_do(session, "goto", label_of("%zu", number).text);
}

void overview_point(session *session, const pointer_event *event) {
    if (event->kind == POINTER_PRESS && session->stops.pointed > 0) {
        jump(session, session->stops.pointed);
    }
}

// To the nearest stop in that direction at which a chapter begins.
static size_t neighbouring_chapter(const session_stops *stops, bool forwards) {
    size_t stop = stop_numbered(stops, stops->chosen + 1);
    while (forwards ? stop + 1 < stops->end : stop > stops->first) {
        stop = forwards ? stop + 1 : stop - 1;
        if (talk_line(stops->talk, stop, "chapter")) {
            break;
        }
    }
    return number_of(stops, stop) - 1;
}

bool overview_press_key(session *session, const char *key) {
    session_stops *stops = &session->stops;
    size_t last = number_of(stops, stops->end - 1) - 1;
    if (strcmp(key, "ArrowDown") == 0 || strcmp(key, "PageDown") == 0) {
        stops->chosen += stops->chosen < last;
    } else if (strcmp(key, "ArrowUp") == 0 || strcmp(key, "PageUp") == 0) {
        stops->chosen -= stops->chosen > 0;
    } else if (strcmp(key, "ArrowRight") == 0 || strcmp(key, "ArrowLeft") == 0) {
        stops->chosen = neighbouring_chapter(stops, strcmp(key, "ArrowRight") == 0);
    } else if (strcmp(key, "Enter") == 0 || strcmp(key, " ") == 0) {
        jump(session, stops->chosen + 1);
    } else if (strcmp(key, "Escape") == 0) {
        stops->shows_overview = false;
    } else {
        return false;
    }
    return true;
}

// ---- The notes

static const char *chapter_of(const session_stops *stops) {
    const char *chapter = NULL;
    for (size_t i = stops->present + 1; i-- > 0 && !chapter;) {
        chapter = talk_line(stops->talk, i, "chapter");
    }
    return chapter;
}

static void describe_next(const session_stops *stops, speaker_notes *notes) {
    size_t next = stops->present + 1;
    if (next == stops->end) {
        return;
    }
    notes->next_title = talk_continues(stops->talk, next) ? "Next, in this stop" : "Next stop";
    notes->next = talk_stop_name(stops->talk, next);
    const cue_list *cues = &stops->talk->stops[next];
    if (!*notes->next && cues->count > 0) {
        notes->next = cues->items[cues->count > 1 ? 1 : 0].action.row->help;
    }
}

static void describe_stop(const session_stops *stops, speaker_notes *notes,
                          const char **paragraphs) {
    size_t head = talk_head(stops->talk, stops->present);
    notes->name = talk_stop_name(stops->talk, head);
    for (size_t i = head; i <= stops->present; i++) {
        const cue_list *cues = &stops->talk->stops[i];
        // The notes after a `wait` take the place of those before it.
        notes->note_count = talk_line(stops->talk, i, "note") ? 0 : notes->note_count;
        for (size_t k = 0; k < cues->count && notes->note_count < MOST_NOTES; k++) {
            if (action_is(&cues->items[k].action, "note")) {
                paragraphs[notes->note_count++] = cues->items[k].action.text;
            }
        }
    }
    describe_next(stops, notes);
}

void session_draw_notes(session *session, draw_list *list, extent size) {
    const session_stops *stops = &session->stops;
    const char *paragraphs[MOST_NOTES];
    int64_t seconds = stops->began_at ? (ll_wall_now() - stops->began_at) / LL_SECOND : 0;
    speaker_notes notes = {.elapsed = label_of("%d:%02d", (int)(seconds / 60), (int)(seconds % 60)),
                           .place = overview_place(session),
                           .name = "",
                           .notes = paragraphs};
    time_t now = time(NULL);
    struct tm local;
    strftime(notes.clock.text, sizeof notes.clock.text, "%H:%M", localtime_r(&now, &local));
    if (session_stop_count(session) > 0) {
        describe_stop(stops, &notes, paragraphs);
        const char *chapter = chapter_of(stops);
        notes.place = label_of(chapter ? "%s · %s" : "%s", notes.place.text, chapter);
    }
    float scale = fminf(size.w / NOTES_SIZE.w, size.h / NOTES_SIZE.h);
    const theme *theme = session->settings.theme;
    draw_list_begin(list, (extent){size.w / scale, size.h / scale}, theme->background);
    painter p = {list, fonts_ruler(session->fonts), theme, NO_POINTER, {.count = 0}};
    paint_notes(&p, list->clip, &notes);
}
