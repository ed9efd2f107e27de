// Pictures of the page over time, kept as the bytes that they came in.
#include <stdlib.h>
#include <string.h>

#include "loop/memory.h"
#include "loop/record/internal.h"

enum { LIVE_BYTES = 8 << 20, WHOLE_BYTES = 48 << 20, MOST_SCREENSHOTS = 1 << 13 };

// Drops every second one of the older half, so that the whole run stays covered.
static void thin_out(ll_record *record) {
    size_t count = record->screenshot_count;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        ll_screenshot shot = record->screenshots[i];
        bool is_old = record->kind == LL_RECORD_WHOLE || i <= count / 2;
        if (is_old && i % 2 == 1) {
            record->screenshot_bytes -= shot.length;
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

void ll_record_add_screenshot(ll_record *record, ll_time at, const void *jpeg, size_t length) {
    size_t budget = record->kind == LL_RECORD_LIVE ? LIVE_BYTES : WHOLE_BYTES;
    if (length == 0 || length > budget / 4) {
        return;
    }
    ll_screenshot shot = {at, memcpy(ll_alloc(length, 1), jpeg, length), length};
    ll_record_lock(record);
    while (record->screenshot_bytes + length > budget ||
           record->screenshot_count == MOST_SCREENSHOTS) {
        thin_out(record);
    }
    record->screenshots = ll_reserve(record->screenshots, &record->screenshot_capacity,
                                     record->screenshot_count + 1, sizeof shot);
    size_t place = count_until(record, at);
    memmove(record->screenshots + place + 1, record->screenshots + place,
            (record->screenshot_count++ - place) * sizeof shot);
    record->screenshots[place] = shot;
    record->screenshot_bytes += length;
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
        copy = record->screenshots[index];
        copy.jpeg = memcpy(ll_alloc(copy.length, 1), copy.jpeg, copy.length);
    }
    ll_record_unlock(record);
    return copy;
}
