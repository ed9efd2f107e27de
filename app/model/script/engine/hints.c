// Why code that was copied from a page, a slide or another language does not compile.
#include <regex.h>
#include <stdlib.h>
#include <string.h>

#include "app/model/script/engine/internal.h"
#include "loop/memory.h"

// Stands in a line where the error is.
#define HERE "\1"
#define NAME "[A-Za-z_$][A-Za-z0-9_$]*"
#define TYPESCRIPT "This looks like TypeScript. looplab runs JavaScript: take the types out"

enum { NEARBY = 200 }; // bytes on each side of the error

static const struct {
    const char *pattern;
    const char *hint;
} line_hints[] = {
    {HERE "(['\"][^'\"]*)?(“|”|‘|’)", "These are curly quotes. JavaScript needs straight ones"},
    {HERE "(…|–|—|−|⇒|→)", "This is a typographic sign, in the place of ..., - or =>"},
    {HERE "(\u200b|\u200c|\u200d|\u200e|\u2060|\u00ad)", "There is an invisible character here"},
    {"^[ \t]*" HERE "<[A-Za-z!]", "This is HTML. A page's name must end in .html"},
    {"[ (=>]" HERE "<[A-Za-z]", "This looks like JSX. looplab runs plain JavaScript"},
    {"[]A-Za-z0-9_$)}]" HERE "\\??: *[A-Za-z{(]", TYPESCRIPT},
    {HERE "(as|satisfies|implements) |" HERE "!\\.|" HERE "enum ", TYPESCRIPT},
    {"(^|[ \t({])(interface|type|private|public|protected|readonly|declare) +" HERE NAME,
     TYPESCRIPT},
    {NAME "<[A-Za-z]+(\\[" HERE "?\\])?" HERE ">|function " NAME HERE "<", TYPESCRIPT},
    {"(^|[ \t{])using +" HERE NAME, "QuickJS has no `using`: dispose of it in a `finally`"},
};

static char *line_around(const char *text, const char *at) {
    const char *start = at;
    while (start > text && start[-1] != '\n' && at - start < NEARBY) {
        start--;
    }
    size_t rest = strcspn(at, "\n");
    return ll_format("%.*s" HERE "%.*s", (int)(at - start), start,
                     rest < NEARBY ? (int)rest : NEARBY, at);
}

static bool matches(const char *line, const char *pattern) {
    regex_t compiled;
    if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB) != 0) {
        return false;
    }
    bool found = regexec(&compiled, line, 0, NULL, 0) == 0;
    regfree(&compiled);
    return found;
}

const char *hints_opening_fence(const char *text) {
    text += strspn(text, " \t\n");
    return starts_with(text, "```") ? text : NULL;
}

const char *hints_explain(engine_place place) {
    const char *text = place.source->text;
    if (hints_opening_fence(text) || strstr(text, "\n```")) {
        return "This is Markdown. Give only the code between the lines of ```";
    }
    const char *at = engine_character_at(place);
    char *line = line_around(text, at);
    const char *hint = NULL;
    if (matches(line, HERE "(<|/script)") &&
        (strstr(text, "<script") || strstr(text, "</script"))) {
        hint = "This is HTML. Give only the code between <script> and </script>";
    }
    for (size_t i = 0; i < LL_COUNT(line_hints) && !hint; i++) {
        hint = matches(line, line_hints[i].pattern) ? line_hints[i].hint : NULL;
    }
    free(line);
    return hint;
}
