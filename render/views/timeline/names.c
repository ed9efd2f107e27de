#include "render/views/timeline/names.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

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

label label_printable(const char *text) {
    label printable = label_of("%s", text);
    for (char *at = printable.text; *at; at++) {
        if (iscntrl((unsigned char)*at)) {
            *at = ' ';
        }
    }
    return printable;
}
