#include "app/trace/write/events.h"

#include <string.h>
#include <utf8proc.h>

#include "render/draw/utf8.h"

void trace_begin_event(trace_writer *writer, const char *name, const char *category, char phase,
                       double time) {
    gzprintf(writer->file,
             "%s\n{\"name\":\"%s\",\"cat\":\"%s\",\"ph\":\"%c\",\"pid\":1,\"tid\":%d,\"ts\":%.16g,",
             writer->events++ ? "," : "", name, category, phase, writer->thread, time);
}

void trace_event(trace_writer *writer, const char *name, const char *category, char phase,
                 double time, const char *members, ...) {
    trace_begin_event(writer, name, category, phase, time);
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
    while (text < end && length + sizeof "\\\U0010ffff" <= sizeof quoted) {
        uint32_t code = utf8_next_printable(&text, end);
        if (code == '"' || code == '\\') {
            quoted.text[length++] = '\\';
        }
        length += (size_t)utf8proc_encode_char((int32_t)code, (uint8_t *)quoted.text + length);
    }
    return quoted;
}
