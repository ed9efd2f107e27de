#include "render/views/widgets/label.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void utf8_end_in_ellipsis(char *text, size_t size) {
    memcpy(text + utf8_character_start(text, size - sizeof "…"), "…", sizeof "…");
}

label label_of(const char *format, ...) {
    label result;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    if (length >= (int)sizeof result.text) {
        utf8_end_in_ellipsis(result.text, sizeof result.text);
    }
    return result;
}

label label_duration(ll_time duration) {
    double ms = ll_time_to_ms(duration);
    if (duration > 0 && ms < 0.0995) {
        return label_of("%.2g µs", ms * 1000);
    }
    if (ms < 9.95) {
        return label_of("%.2g ms", ms);
    }
    if (ms < 9999.5) {
        return label_of("%.0f ms", ms);
    }
    if (ms < 600000) {
        return label_of("%.1f s", ms / 1000);
    }
    return label_of("%.0f min", ms / 60000);
}

label label_number(uint64_t number) {
    if (number < 1000) {
        return label_of("%" PRIu64, number);
    }
    return label_of("%s,%03" PRIu64, label_number(number / 1000).text, number % 1000);
}

label label_count(uint64_t count, const char *noun) {
    return label_of("%s %s%s", label_number(count).text, noun, count == 1 ? "" : "s");
}
