#include "app/trace/write/events.h"

#include <string.h>

#include "render/backend/text/cluster.h"

void trace_event(trace_writer *writer, const char *name, const char *category, char phase,
                 double time, const char *members, ...) {
    gzprintf(writer->file,
             "%s\n{\"name\":\"%s\",\"cat\":\"%s\",\"ph\":\"%c\",\"pid\":1,\"tid\":%d,\"ts\":%.16g,",
             writer->events++ ? "," : "", name, category, phase, writer->thread, time);
    va_list arguments;
    va_start(arguments, members);
    gzvprintf(writer->file, members, arguments);
    va_end(arguments);
    gzputc(writer->file, '}');
}

trace_text trace_quote(const char *text) {
    trace_text quoted = {""};
    const char *end = text + strlen(text);
    size_t length = 0;
    for (cluster next; length + CLUSTER_BYTES < sizeof quoted && cluster_next(&text, end, &next);) {
        if (next.codes[0] == '"' || next.codes[0] == '\\') {
            quoted.text[length++] = '\\';
        }
        length += cluster_to_utf8(&next, quoted.text + length);
    }
    return quoted;
}
