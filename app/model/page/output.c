// What a page says: its console, looplab's notes on it, and its exit status.
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/model/page/internal.h"
#include "app/model/page/pace.h"

int page_status(const page *page) {
    return page->status;
}

void page_set_status(page *page, int status) {
    if (!page->ended_at) {
        page->status = status;
    }
}

void page_end(page *page, int status, const char *cause) {
    if (atomic_compare_exchange_strong(&page->ended_at, &(ll_time){0}, ll_wall_now())) {
        page->status = status;
        if (cause) {
            page_note(page, "%s", cause);
        }
    }
    ll_loop_quit(page->loop);
}

// Returns false if nobody is reading.
static bool write_to_stream(const page_setup *setup, ll_log_level level, const char *text,
                            size_t length) {
    FILE *stream = level == LL_LOG_OUTPUT ? setup->out : setup->err;
    if (!stream) {
        return true;
    }
    // Keeps the two streams in order where they go to one place.
    if (stream != setup->out && setup->out) {
        fflush(setup->out);
    }
    if (level == LL_LOG_NOTE) {
        fprintf(stream, "looplab: %.*s", (int)length, text);
        return true;
    }
    return fwrite(text, 1, length, stream) == length;
}

static void erase_progress(page *page) {
    if (page->shows_progress && page->setup.err) {
        fputs("\r\033[K", page->setup.err);
    }
    page->shows_progress = false;
}

void page_show_progress(page *page, const char *line) {
    abandon_forbid();
    pthread_mutex_lock(&page->borrowing);
    erase_progress(page);
    if (line && page->setup.err && isatty(fileno(page->setup.err))) {
        fprintf(page->setup.err, "looplab: %s", line);
        page->shows_progress = true;
    }
    pthread_mutex_unlock(&page->borrowing);
    abandon_allow();
}

void page_log(page *page, ll_log_level level, const char *text, size_t length) {
    abandon_forbid();
    ll_record_log(page->record, ll_clock_now(page->clock), level, text, length);
    if (page->setup.watcher) {
        page->setup.watcher->logged(page->setup.watcher, level, text, length);
    }
    pthread_mutex_lock(&page->borrowing);
    erase_progress(page);
    bool written = write_to_stream(&page->setup, level, text, length);
    pthread_mutex_unlock(&page->borrowing);
    if (!written) {
        page_end(page, STATUS_FAILED, NULL); // the host says why
    }
    abandon_allow();
}

void page_note_at_end(page *page, const char *line) {
    abandon_forbid();
    pthread_mutex_lock(&page->borrowing);
    free(page->last_note);
    page->last_note = ll_format("%s\n", line);
    pthread_mutex_unlock(&page->borrowing);
    abandon_allow();
}

void page_close_streams(page *page) {
    erase_progress(page);
    if (page->last_note) {
        write_to_stream(&page->setup, LL_LOG_NOTE, page->last_note, strlen(page->last_note));
    }
    page->setup.out = page->setup.err = NULL;
}

void page_note(page *page, const char *format, ...) {
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line - 1, format, arguments);
    va_end(arguments);
    size_t length = strlen(line);
    line[length] = '\n';
    page_log(page, LL_LOG_NOTE, line, length + 1);
}
