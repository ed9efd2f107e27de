// What every part of the tab needs: its clock, calls to the page, and words for the user.
#include "app/real/chromium/tab.h"

#include <stdarg.h>
#include <stdlib.h>
#include <time.h>

#include "loop/clock.h"
#include "loop/memory.h"
#include "render/draw/utf8.h"

ll_time tab_read_clock(const tab_shared *shared) {
    return shared->clock_runs ? ll_wall_now() - shared->origin : shared->stood_at;
}

void tab_update_clock(tab_shared *shared) {
    bool runs = shared->has_begun && shared->wants_time && !shared->is_settling &&
                !shared->is_over && shared->conditions.pace != PACE_PAUSED;
    if (runs && !shared->clock_runs) {
        shared->origin = ll_wall_now() - shared->stood_at;
    } else if (!runs && shared->clock_runs) {
        shared->stood_at = tab_read_clock(shared);
        shared->stands++;
    }
    shared->clock_runs = runs;
}

ll_time tab_now(tab *self) {
    pthread_mutex_lock(&self->lock);
    ll_time now = tab_read_clock(&self->shared);
    pthread_mutex_unlock(&self->lock);
    return now;
}

void tab_begin_time(tab *self, ll_time already_passed) {
    pthread_mutex_lock(&self->lock);
    if (!self->shared.has_begun) {
        self->shared.has_begun = true;
        self->shared.stood_at = already_passed;
        tab_update_clock(&self->shared);
    }
    pthread_mutex_unlock(&self->lock);
}

double tab_epoch_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

ll_time tab_time_of_epoch(tab *self, double ms) {
    // The page's idea of the date drifts from ours when the machine sleeps or its clock is set.
    double ago = tab_epoch_ms() - ms;
    bool is_credible = ago > 0 && ago < 1000 && self->time_runs;
    return ll_time_max(0, tab_now(self) - (is_credible ? ll_time_from_ms(ago) : 0));
}

void tab_call(tab *self, const char *method, json_t *params, devtools_callback *callback,
              uint64_t tag) {
    devtools_call(&self->devtools, self->session, method, params, callback, tag);
}

void tab_run(tab *self, const char *function, json_t *arguments, devtools_callback *callback,
             uint64_t tag) {
    // JSON is JavaScript too, so the user's text stays text.
    char *list = json_dumps(arguments, JSON_COMPACT | JSON_ENSURE_ASCII);
    char *call = ll_format("%s(...%s)\n//# sourceURL=looplab:probe", function, list ? list : "[]");
    tab_call(self, "Runtime.evaluate",
             json_pack("{ss ss sb sb sb}", "expression", call, "uniqueContextId", self->world,
                       "returnByValue", true, "awaitPromise", callback != NULL, "silent", true),
             callback, tag);
    free(call);
    free(list);
    json_decref(arguments);
}

void tab_log(tab *self, ll_log_level level, const char *text, size_t length) {
    strbuf line = {0};
    strbuf_append(&line, text, length);
    strbuf_add(&line, "\n");
    ll_record_log(self->record, tab_now(self), level, line.data, line.length);
    FILE *stream = level == LL_LOG_OUTPUT ? self->setup.out : self->setup.err;
    if (stream) {
        fputs(level == LL_LOG_NOTE ? "looplab: " : "", stream);
        fwrite(line.data, 1, line.length, stream);
    }
    if (stream && fflush(stream) != 0 && !self->setup.in_window) {
        tab_set_status(self, STATUS_FAILED); // nobody is reading; the host says why
        tab_end(self);
    }
    strbuf_free(&line);
}

// What is too long is cut between two characters.
static __attribute__((format(printf, 3, 0))) void
format_words(char *words, size_t size, const char *format, va_list arguments) {
    if (vsnprintf(words, size, format, arguments) >= (int)size) {
        words[utf8_character_start(words, size - 2)] = '\0';
    }
}

void tab_note(tab *self, const char *format, ...) {
    char note[1024];
    va_list arguments;
    va_start(arguments, format);
    format_words(note, sizeof note, format, arguments);
    va_end(arguments);
    tab_log(self, LL_LOG_NOTE, note, strlen(note));
}

void tab_set_status(tab *self, int status) {
    pthread_mutex_lock(&self->lock);
    self->shared.status = status;
    pthread_mutex_unlock(&self->lock);
}

void tab_trouble(tab *self, const char *format, ...) {
    char trouble[sizeof self->shared.trouble];
    va_list arguments;
    va_start(arguments, format);
    format_words(trouble, sizeof trouble, format, arguments);
    va_end(arguments);
    pthread_mutex_lock(&self->lock);
    bool is_news = !self->shared.trouble[0] && !self->shared.is_over;
    if (is_news) {
        memcpy(self->shared.trouble, trouble, sizeof trouble);
        self->shared.status = STATUS_FAILED;
    }
    pthread_mutex_unlock(&self->lock);
    if (is_news) {
        tab_note(self, "%s", trouble);
    }
    tab_begin_time(self, 0);
    if (!self->setup.in_window) {
        tab_end(self);
    }
}

void tab_clear_trouble(tab *self) {
    pthread_mutex_lock(&self->lock);
    if (!self->is_over) {
        self->shared.trouble[0] = '\0';
    }
    pthread_mutex_unlock(&self->lock);
}

void tab_end(tab *self) {
    self->is_over = true;
}
