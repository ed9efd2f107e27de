#include "render/views/widgets/code.h"

#include <ctype.h>
#include <string.h>

typedef enum {
    TOKEN_PLAIN,
    TOKEN_KEYWORD,
    TOKEN_CALL,
    TOKEN_STRING,
    TOKEN_NUMBER,
    TOKEN_COMMENT
} token_kind;

typedef struct {
    const char *at;
    const char *end;
    code_state state;
} scanner;

static const char KEYWORDS[] =
    " async await break case catch class const continue default delete do else export extends "
    "false finally for from function if import in instanceof let new null of return static super "
    "switch this throw true try typeof undefined var void while yield ";

static bool is_word_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '_' || byte == '$' || byte & 0x80;
}

static bool is_keyword(const char *word, size_t length) {
    for (const char *at = KEYWORDS + 1; *at; at = strchr(at, ' ') + 1) {
        if (strncmp(at, word, length) == 0 && at[length] == ' ') {
            return true;
        }
    }
    return false;
}

static bool skip(scanner *s, const char *text) {
    size_t length = strlen(text);
    bool found = (size_t)(s->end - s->at) >= length && memcmp(s->at, text, length) == 0;
    s->at += found ? length : 0;
    return found;
}

static bool skip_through(scanner *s, const char *closer, bool escapes) {
    while (s->at < s->end) {
        if (skip(s, closer)) {
            return true;
        }
        s->at += escapes && *s->at == '\\' && s->at + 1 < s->end ? 2 : 1;
    }
    return false;
}

static token_kind scan_word(scanner *s, bool is_member) {
    const char *start = s->at;
    while (s->at < s->end &&
           (is_word_byte(*s->at) || (isdigit((unsigned char)*start) && *s->at == '.'))) {
        s->at++;
    }
    if (isdigit((unsigned char)*start)) {
        return TOKEN_NUMBER;
    }
    if (!is_member && is_keyword(start, (size_t)(s->at - start))) {
        return TOKEN_KEYWORD;
    }
    return s->at < s->end && *s->at == '(' ? TOKEN_CALL : TOKEN_PLAIN;
}

// After an operand, a slash divides.
static bool expects_operand(const char *line, const char *at) {
    while (at > line && at[-1] == ' ') {
        at--;
    }
    return at == line || strchr("(,=:[!&|?{;>", at[-1]);
}

static token_kind scan(scanner *s, const char *line) {
    if (s->state == CODE_COMMENT || (s->state == CODE_PLAIN && skip(s, "/*"))) {
        s->state = skip_through(s, "*/", false) ? CODE_PLAIN : CODE_COMMENT;
        return TOKEN_COMMENT;
    }
    if (s->state == CODE_TEMPLATE || skip(s, "`")) {
        s->state = skip_through(s, "`", true) ? CODE_PLAIN : CODE_TEMPLATE;
        return TOKEN_STRING;
    }
    if (skip(s, "//")) {
        s->at = s->end;
        return TOKEN_COMMENT;
    }
    if (*s->at == '/' && expects_operand(line, s->at)) {
        s->at++;
        skip_through(s, "/", true);
        return TOKEN_STRING;
    }
    if (skip(s, "'") || skip(s, "\"")) {
        skip_through(s, s->at[-1] == '"' ? "\"" : "'", true);
        return TOKEN_STRING;
    }
    if (is_word_byte(*s->at)) {
        return scan_word(s, s->at > line && s->at[-1] == '.');
    }
    do {
        s->at++;
    } while (s->at < s->end && !is_word_byte(*s->at) && !strchr("/`'\"", *s->at));
    return TOKEN_PLAIN;
}

static color token_color(const painter *p, token_kind kind) {
    static const hue hues[] = {[TOKEN_KEYWORD] = HUE_MICROTASK,
                               [TOKEN_CALL] = HUE_RENDERING,
                               [TOKEN_STRING] = HUE_GOOD,
                               [TOKEN_NUMBER] = HUE_TASK,
                               [TOKEN_COMMENT] = HUE_NEUTRAL};
    return kind == TOKEN_PLAIN ? p->theme->text : paint_hue(p, hues[kind]).ink;
}

code_state code_skip_line(const char *line, size_t length, code_state state) {
    scanner s = {line, line + length, state};
    while (s.at < s.end) {
        scan(&s, line);
    }
    return s.state;
}

// A tab is two columns, as most JavaScript is indented.
static label token_text(const char *start, const char *end) {
    label token;
    size_t length = 0;
    for (; start < end && length + 2 < sizeof token.text; start++) {
        token.text[length++] = *start == '\t' ? ' ' : *start;
        if (*start == '\t') {
            token.text[length++] = ' ';
        }
    }
    token.text[length] = '\0';
    return token;
}

code_state paint_code_line(painter *p, rect row, float size, const char *line, size_t length,
                           code_state state) {
    scanner s = {line, line + length, state};
    font mono = {FACE_MONO, size};
    float ellipsis = text_width(p, mono, "…");
    for (bool has_room = true; s.at < s.end;) {
        const char *start = s.at;
        token_kind kind = scan(&s, line);
        if (!has_room) {
            continue;
        }
        label token = token_text(start, s.at);
        float width = text_width(p, mono, token.text);
        has_room = width + (s.at < s.end ? ellipsis : 0) <= row.w + 0.01F;
        pen pen = {mono, token_color(p, kind), ALIGN_LEFT};
        label shown = has_room ? token : label_of("%s…", token.text);
        if (paint_text(p, row, pen, shown.text) == 0 && !has_room) {
            paint_text(p, row, pen, "…");
        }
        rect_cut_left(&row, width);
    }
    return s.state;
}

void paint_code(painter *p, rect *area, float size, float line_height, const char *code) {
    for (code_state state = CODE_PLAIN; *code && area->h >= line_height;) {
        size_t length = strcspn(code, "\n");
        state = paint_code_line(p, rect_cut_top(area, line_height), size, code, length, state);
        code += length + (code[length] == '\n');
    }
}
