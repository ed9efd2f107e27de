#include "render/views/widgets/source.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "loop/memory.h"

static const float LARGEST = 30, LINE_SPACING = 1.5F, COMFORTABLE = 18;
enum { MOST_ROWS_A_LINE = 4, WRAP_INDENT = 4 };

// Moves `*at` past a character, and returns the columns that it takes.
static uint32_t take_character(const char **at, const char *end) {
    char first = **at;
    if (first >= ' ' && first <= '~') {
        ++*at;
        return 1;
    }
    int width = utf8proc_charwidth((int32_t)utf8_next_printable(at, end));
    return first == '\t' ? 2 : (uint32_t)width;
}

indexed_source source_index(const char *text) {
    indexed_source source = {.text = text, .kinds = syntax_highlight(text)};
    size_t capacity = 0;
    for (const char *at = text; *at || source.count == 0; at += *at == '\n') {
        source_line line = {(uint32_t)(at - text), (uint32_t)strcspn(at, "\n"), 0};
        for (const char *end = at + line.length; at < end;) {
            line.columns += take_character(&at, end);
        }
        source.lines = ll_reserve(source.lines, &capacity, source.count + 1, sizeof line);
        source.lines[source.count++] = line;
        source.columns = line.columns > source.columns ? line.columns : source.columns;
    }
    return source;
}

void source_free(indexed_source *source) {
    free(source->kinds);
    free(source->lines);
    *source = (indexed_source){0};
}

float source_height(const indexed_source *source, float width) {
    enum { ENOUGH_LINES = 60 };
    static const float GUTTER = 46, ADVANCE = 0.6F;
    float size = clamp((width - GUTTER) / (ADVANCE * (float)source->columns), 17, 26);
    float columns = (width - GUTTER) / (ADVANCE * size) + 0.5F;
    float rows = 0;
    for (size_t i = 0; i < source->count && i < ENOUGH_LINES; i++) {
        rows += fmaxf(1, ceilf((float)source->lines[i].columns / columns));
    }
    return LINE_SPACING * size * rows;
}

typedef struct {
    float size, pitch, advance, gutter;
    uint32_t columns; // that fit in a row
    size_t rows;
} metrics;

static metrics measure(const painter *p, rect area, const indexed_source *source, float size) {
    metrics m = {.size = size, .pitch = floorf(size * LINE_SPACING)};
    m.advance = text_width(p, (font){FACE_MONO, size}, "0");
    m.gutter = ceilf(m.advance * (floorf(log10f((float)source->count)) + 1) * 0.9F + size + 10);
    m.columns = (uint32_t)fmaxf(2 * WRAP_INDENT, (area.w - m.gutter - 4) / fmaxf(m.advance, 1));
    m.rows = (size_t)(area.h / m.pitch);
    return m;
}

// A part of a line that takes one row.
typedef struct {
    uint32_t start, length;
    uint32_t indent;
} piece;

typedef enum { BREAK_ANYWHERE, BREAK_FAIR, BREAK_GOOD } break_quality;

// Best is after a space; then after one in a string, after a bracket or before a dot.
static break_quality quality_before(const char *at, syntax_kind kind) {
    if (at[-1] == ' ') {
        return kind == SYNTAX_STRING && *at != '"' && *at != '\'' ? BREAK_FAIR : BREAK_GOOD;
    }
    bool in_code = kind != SYNTAX_STRING && kind != SYNTAX_COMMENT;
    if (in_code && (at[-1] == '(' || *at == '.') && *at != ')' && *at != '(') {
        return BREAK_FAIR;
    }
    return BREAK_ANYWHERE;
}

// The length of as much of `rest` as goes in a row.
static uint32_t find_break(const indexed_source *source, piece rest, uint32_t columns) {
    const char *start = source->text + rest.start;
    const char *end = start + rest.length;
    const char *best = start;
    break_quality best_quality = BREAK_ANYWHERE;
    uint32_t used = 0;
    for (const char *at = start; at < end;) {
        const char *character = at;
        used += take_character(&at, end);
        break_quality quality = BREAK_ANYWHERE;
        if (used > columns / 3 && character > start) {
            quality = quality_before(character, source->kinds[character - source->text]);
        }
        if (quality >= best_quality) {
            best = character;
            best_quality = quality;
        }
        if (used > columns) {
            return (uint32_t)(best - start);
        }
    }
    return rest.length;
}

static size_t wrap(const indexed_source *source, size_t index, uint32_t columns,
                   piece pieces[MOST_ROWS_A_LINE]) {
    const source_line *line = &source->lines[index];
    piece rest = {line->start, line->length, 0};
    uint32_t indent = (uint32_t)strspn(source->text + line->start, " ") + WRAP_INDENT;
    for (size_t count = 1;; count++) {
        piece *next = &pieces[count - 1];
        *next = rest;
        if (count < MOST_ROWS_A_LINE && line->columns > columns) {
            next->length = find_break(source, rest, columns - rest.indent);
        }
        if (next->length == rest.length) {
            return count;
        }
        rest.start += next->length;
        rest.length -= next->length;
        rest.indent = indent < columns / 2 ? indent : WRAP_INDENT;
    }
}

// Counts no further than `most`.
static size_t rows_of(const indexed_source *source, size_t first, size_t end, uint32_t columns,
                      size_t most) {
    piece pieces[MOST_ROWS_A_LINE];
    size_t rows = 0;
    for (size_t line = first; line < end && rows <= most; line++) {
        rows += wrap(source, line, columns, pieces);
    }
    return rows;
}

// Best is all of it with no line wrapped; then all of it; then a size that is easy to read.
static metrics choose_size(const painter *p, rect area, const indexed_source *source) {
    metrics wrapped = {0};
    metrics scrolled = {0};
    for (int size = (int)LARGEST; size >= (int)TEXT_SMALL; size--) {
        metrics m = measure(p, area, source, (float)size);
        bool is_whole = rows_of(source, 0, source->count, m.columns, m.rows) <= m.rows;
        bool is_wide = source->columns <= m.columns;
        if (is_whole && is_wide && (m.size >= COMFORTABLE - 2 || wrapped.size == 0)) {
            return m;
        }
        if (is_whole && wrapped.size == 0 && m.size <= COMFORTABLE) {
            wrapped = m;
        }
        bool is_easy = m.size <= COMFORTABLE && (is_wide || m.columns >= 64) && m.rows >= 14;
        if (scrolled.size == 0 && (is_easy || m.size == TEXT_SMALL)) {
            scrolled = m;
        }
    }
    return wrapped.size > 0 ? wrapped : scrolled;
}

// It moves in jumps of a third of the panel, so the text mostly stands still.
static size_t first_line(const indexed_source *source, const metrics *m, const source_look *look) {
    size_t focus = look->focus > 0 && look->focus <= source->count ? look->focus - 1 : 0;
    size_t jump = m->rows / 3 + 1;
    size_t first = focus / jump > 0 ? (focus / jump - 1) * jump : 0;
    size_t end = focus + 3 < source->count ? focus + 3 : source->count; // with what comes next
    while (first < focus && rows_of(source, first, end, m->columns, m->rows) > m->rows) {
        first++;
    }
    size_t last_first = source->count - 1;
    while (last_first > 0 &&
           rows_of(source, last_first - 1, source->count, m->columns, m->rows) <= m->rows) {
        last_first--;
    }
    first = first < last_first ? first : last_first;
    return (size_t)clamp((float)first + (float)look->scroll, 0, (float)last_first);
}

// Returns whether the line is the running one.
static bool paint_marks(painter *p, rect rows, const metrics *m, const source_look *look,
                        size_t line) {
    bool runs = false;
    for (const source_mark *mark = look->marks; mark < look->marks + look->mark_count; mark++) {
        if (mark->line != line + 1) {
            continue;
        }
        hue_colors colors = paint_hue(p, mark->hue);
        rect band = rect_inset(rows, -6, 0);
        if (mark->kind == MARK_RUNNING) {
            draw_box(p->list, band, 5, colors.tint);
            draw_box(p->list, (rect){band.x, band.y, 4, band.h}, 2, colors.fill);
            runs = true;
        } else if (mark->kind == MARK_CALLER && !runs) {
            draw_outline(p->list, band, 5, 1.5F, colors.tint);
        } else if (mark->kind == MARK_QUEUED) {
            float dot = roundf(m->size * 0.36F);
            rect spot = {rows.x + m->gutter - m->size * 0.5F - dot / 2, rows.y, dot, m->pitch};
            draw_box(p->list, rect_middle(spot, dot), dot / 2, colors.fill);
        }
    }
    return runs;
}

static void paint_scroll_bar(painter *p, rect area, float from, float to) {
    float height = fmaxf(16, area.h * (to - from));
    float top = fminf(area.h * from, area.h - height);
    draw_box(p->list, (rect){rect_right(area) + 7, area.y + top, 3, height}, 1.5F, p->theme->rule);
}

void paint_source(painter *p, rect area, const indexed_source *source, const source_look *look) {
    metrics m = choose_size(p, area, source);
    size_t first = first_line(source, &m, look);
    size_t line = first;
    for (rect room = area; line < source->count; line++) {
        piece pieces[MOST_ROWS_A_LINE];
        size_t count = wrap(source, line, m.columns, pieces);
        if (line == first && count > m.rows) {
            count = m.rows;
        }
        if (count == 0 || (float)count * m.pitch > room.h) {
            break;
        }
        rect rows = rect_cut_top(&room, (float)count * m.pitch);
        bool runs = paint_marks(p, rows, &m, look, line);
        pen number = {{FACE_MONO, fmaxf(TEXT_SMALL, floorf(m.size * 0.8F))},
                      runs ? p->theme->text : p->theme->muted,
                      ALIGN_RIGHT};
        rect gutter = rect_cut_left(&rows, m.gutter);
        paint_text(p, (rect){gutter.x, gutter.y, gutter.w - m.size, m.pitch}, number,
                   label_of("%zu", line + 1).text);
        for (const piece *part = pieces; part < pieces + count; part++) {
            rect row = rect_cut_top(&rows, m.pitch);
            rect_cut_left(&row, (float)part->indent * m.advance);
            paint_code_line(p, row, m.size, source->text + part->start, source->kinds + part->start,
                            part->length);
        }
    }
    if (line - first < source->count) {
        paint_scroll_bar(p, area, (float)first / (float)source->count,
                         (float)line / (float)source->count);
    }
}
