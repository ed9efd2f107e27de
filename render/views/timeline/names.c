#include "render/views/timeline/names.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "loop/memory.h"

label function_place(const ll_function *function) {
    if (strncmp(function->url, "looplab:", strlen("looplab:")) == 0) {
        return label_of("injected");
    }
    const char *file = ll_function_file(function);
    return *file && function->line ? label_of("%s:%" PRIu32, file, function->line)
                                   : label_of("%s", file);
}

label function_label(const ll_function *function) {
    if (*function->name) {
        return label_of("%s", function->name);
    }
    return *function->url ? function_place(function) : label_of("(anonymous)");
}

label label_shortened(const char *name) {
    static const char *const brief[][2] = {
        {"microtasks", "micro"},      {"rendering", "render"},       {"setTimeout", "timer"},
        {"setInterval", "timer"},     {"setImmediate", "immediate"}, {"animation frame", "rAF"},
        {"idle callback", "idle"},    {"(garbage collector)", "GC"}, {"garbage collection", "GC"},
        {"pointerdown", "press"},     {"pointerup", "release"},      {"keydown", "key"},
        {LL_FORCED_LAYOUT, "forced"}, {LL_FORCED_STYLE, "forced"}};
    for (size_t i = 0; i < LL_COUNT(brief); i++) {
        if (strcmp(name, brief[i][0]) == 0) {
            return label_of("%s", brief[i][1]);
        }
    }
    const char *detail = strstr(name, " ×") ? strstr(name, " ×") : strchr(name, '(');
    if (detail && detail > name) {
        return label_of("%.*s", (int)(detail - name - (detail[-1] == ' ')), name);
    }
    // What stands before a dot or a space only says whose it is, unless it is a file's name.
    const char *last = name + strcspn(name, "/. ");
    bool is_file = strstr(name, ".js") || strstr(name, ".mjs") || strstr(name, ".ts");
    return label_of("%s", *last && last[1] && (*last == '/' || !is_file) ? last + 1 : name);
}

label label_printable(const char *text) {
    label printable = label_of("%s", text);
    for (char *at = printable.text; *at; at++) {
        if (iscntrl((unsigned char)*at)) {
            *at = ' ';
        }
    }
    return printable;
}
