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

label label_of_code(const char *text, size_t length) {
    enum { LONGEST = 56 };
    label code = {""};
    size_t used = 0;
    const char *end = text + length;
    for (const char *at = text; at < end && used < LONGEST; at++) {
        // Most callbacks only log, and what they log is what tells them apart.
        if (at > text && end - at > 8 && strncmp(at, "console.", 8) == 0) {
            at += 7;
        } else if (!isspace((unsigned char)*at)) {
            code.text[used++] = *at;
        } else if (used > 0 && at + 1 < end && !isspace((unsigned char)at[1]) && at[1] != '.') {
            code.text[used++] = ' ';
        }
    }
    if (used == LONGEST) {
        utf8_end_in_ellipsis(code.text, LONGEST);
    }
    return code;
}

label code_without_opening(const char *code) {
    static const char *const openings[] = {"() =>", "()=>", "function ()", "function()"};
    const char *body = NULL;
    for (size_t i = 0; i < LL_COUNT(openings); i++) {
        if (strncmp(code, openings[i], strlen(openings[i])) == 0) {
            body = code + strlen(openings[i]);
        }
    }
    if (!body) {
        return label_of("%s", code);
    }
    bool is_block = body[strspn(body, " ")] == '{';
    body += strspn(body, " {");
    size_t length = strlen(body);
    length -= is_block && length > 0 && body[length - 1] == '}';
    while (length > 0 && strchr(" ;", body[length - 1])) {
        length--;
    }
    return length > 0 ? label_of("%.*s", (int)length, body) : label_of("%s", code);
}

label call_in_outline(const char *call) {
    const char *at = call + strcspn(call, "(");
    label outline = label_of("%.*s", (int)(at - call), call);
    int depth = 0;
    bool is_quoted = false;
    for (; *at; at++) {
        is_quoted ^= *at == '\'';
        depth -= !is_quoted && depth > 0 && strchr("}]", *at);
        bool opens = !is_quoted && strchr("{[", *at);
        if (depth == 0) {
            bool hides = opens && !strchr("}]", at[1]);
            outline = label_of("%s%c%s", outline.text, *at, hides ? "…" : "");
        }
        depth += opens;
    }
    return outline;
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
