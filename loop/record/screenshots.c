// Pictures of the page over time, kept as the bytes that they came in. They are most of a trace and
// few are ever looked at, so a whole record keeps them in a temporary file if it can.
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "loop/memory.h"
#include "loop/record/internal.h"

enum { MOST_BYTES = 8 << 20, MOST_SCREENSHOTS = 1 << 13 };

// Drops every second one of the older half, so that the whole run stays covered.
static void thin_out(ll_record *record) {
    size_t count = record->screenshot_count;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        ll_kept_screenshot shot = record->screenshots[i];
        bool is_old = record->kind == LL_RECORD_WHOLE || i <= count / 2;
        if (is_old && i % 2 == 1) {
            record->screenshot_bytes -= shot.jpeg ? shot.length : 0;
            free(shot.jpeg);
        } else {
            record->screenshots[kept++] = shot;
        }
    }
    record->screenshot_count = kept;
}

static size_t count_until(const ll_record *record, ll_time time) {
    size_t low = 0;
    for (size_t high = record->screenshot_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (record->screenshots[middle].at <= time) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool write_to_file(ll_record *record, const void *jpeg, ll_kept_screenshot *shot) {
    if (record->kind == LL_RECORD_WHOLE && record->screenshot_count == 0 &&
        !record->screenshot_file) {
        record->screenshot_file = tmpfile();
    }
    if (!record->screenshot_file) {
        return false;
    }
    int descriptor = fileno(record->screenshot_file);
    shot->offset = lseek(descriptor, 0, SEEK_END);
    return write(descriptor, jpeg, shot->length) == (ssize_t)shot->length;
}

void ll_record_add_screenshot(ll_record *record, ll_time at, const void *jpeg, size_t length) {
    if (length == 0 || length > MOST_BYTES / 4) {
        return;
    }
    ll_kept_screenshot shot = {.at = at, .length = length};
    ll_record_lock(record);
    if (!write_to_file(record, jpeg, &shot)) {
        shot.jpeg = memcpy(ll_alloc(length, 1), jpeg, length);
        record->screenshot_bytes += length;
    }
    while ((record->screenshot_bytes > MOST_BYTES && record->screenshot_count > 1) ||
           record->screenshot_count == MOST_SCREENSHOTS) {
        thin_out(record);
    }
    record->screenshots = ll_reserve(record->screenshots, &record->screenshot_capacity,
                                     record->screenshot_count + 1, sizeof shot);
    size_t place = count_until(record, at);
    memmove(record->screenshots + place + 1, record->screenshots + place,
            (record->screenshot_count++ - place) * sizeof shot);
    record->screenshots[place] = shot;
    ll_record_unlock(record);
}

void ll_record_shift_screenshots(ll_record *record, ll_time by) {
    ll_record_lock(record);
    for (size_t i = 0; i < record->screenshot_count; i++) {
        record->screenshots[i].at += by;
    }
    ll_record_unlock(record);
}

size_t ll_record_screenshots_until(ll_record *record, ll_time time) {
    ll_record_lock(record);
    size_t count = count_until(record, time);
    ll_record_unlock(record);
    return count;
}

ll_screenshot ll_record_screenshot(ll_record *record, size_t index) {
    ll_screenshot copy = {0};
    ll_record_lock(record);
    if (index < record->screenshot_count) {
        const ll_kept_screenshot *shot = &record->screenshots[index];
        copy = (ll_screenshot){shot->at, ll_alloc(shot->length, 1), shot->length};
        if (shot->jpeg) {
            memcpy(copy.jpeg, shot->jpeg, shot->length);
        } else if (pread(fileno(record->screenshot_file), copy.jpeg, shot->length, shot->offset) <
                   0) {
            copy.length = 0;
        }
    }
    ll_record_unlock(record);
    return copy;
}
