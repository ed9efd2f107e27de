// The last lines of the page's console.
#include <string.h>

#include "loop/memory.h"
#include "loop/record/internal.h"

void ll_record_log(ll_record *record, ll_time now, ll_log_level level, const char *text,
                   size_t length) {
    ll_record_lock(record);
    for (size_t start = 0; start < length;) {
        const char *newline = memchr(text + start, '\n', length - start);
        size_t end = newline ? (size_t)(newline - text) : length;
        size_t kept = ll_record_fit_text(text + start, end - start, LL_LOG_LINE_BYTES - 1);
        ll_log_line *line = ll_ring_push(&record->lines);
        line->at = now;
        line->level = level;
        memcpy(line->text, text + start, kept);
        line->text[kept] = '\0';
        start = end + 1;
    }
    ll_record_unlock(record);
}

ll_log_lines ll_record_last_lines(ll_record *record, size_t at_most) {
    const ll_ring *ring = &record->lines;
    ll_record_lock(record);
    size_t count = ring->end - ring->first < at_most ? ring->end - ring->first : at_most;
    ll_log_lines lines = {ll_alloc(count, sizeof *lines.items), count};
    for (size_t i = 0; i < count; i++) {
        lines.items[i] = *(ll_log_line *)ll_ring_at(ring, ring->end - count + i);
    }
    ll_record_unlock(record);
    return lines;
}
