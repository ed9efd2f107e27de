#include "render/views/widgets/source.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "loop/memory.h"

static const float LARGEST = 30, LINE_SPACING = 1.5F, COMFORTABLE = 18;
enum { ROWS_A_LINE = 8, MOST_ROWS_A_LINE = 64, WRAP_INDENT = 4 };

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
        LL_APPEND(source.lines, source.count, capacity, line);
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
    size_t rows, rows_a_line;
} metrics;

static metrics measure(const painter *p, rect area, const indexed_source *source, float size) {
    metrics m = {.size = size, .pitch = floorf(size * LINE_SPACING)};
    m.advance = text_width(p, (font){FACE_MONO, size}, "0");
    float digits = floorf(log10f((float)(source->lines_before + source->count))) + 1;
    m.gutter = ceilf(m.advance * digits * 0.9F + size + 10);
    m.columns = (uint32_t)fmaxf(2 * WRAP_INDENT, (area.w - m.gutter - 4) / fmaxf(m.advance, 1));
    m.rows = (size_t)fminf(area.h / m.pitch, SOURCE_MOST_ROWS);
    // The caret must be able to reach the end of a long line.
    bool is_edited = p->source_panel && p->source_panel->edited;
    m.rows_a_line = is_edited ? (size_t)clamp((float)m.rows, 1, MOST_ROWS_A_LINE) : ROWS_A_LINE;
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
    if (at[-1] == '(' && (*at == '"' || *at == '\'')) {
        return BREAK_FAIR;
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

static size_t wrap(const indexed_source *source, size_t index, const metrics *m,
                   piece pieces[MOST_ROWS_A_LINE]) {
    uint32_t columns = m->columns;
    const source_line *line = &source->lines[index];
    piece rest = {line->start, line->length, 0};
    uint32_t indent = (uint32_t)strspn(source->text + line->start, " ") + WRAP_INDENT;
    for (size_t count = 1;; count++) {
        piece *next = &pieces[count - 1];
        *next = rest;
        if (count < m->rows_a_line && line->columns > columns) {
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

static bool lines_fit(const indexed_source *source, size_t first, size_t end, const metrics *m) {
    piece pieces[MOST_ROWS_A_LINE];
    size_t rows = 0;
    for (size_t line = first; line < end && rows <= m->rows; line++) {
        rows += wrap(source, line, m, pieces);
    }
    return rows <= m->rows;
}

// Best is all of it with no line wrapped; then all of it; then a size that is easy to read.
static metrics choose_size(const painter *p, rect area, const indexed_source *source) {
    metrics wrapped = {0};
    metrics scrolled = {0};
    for (int size = (int)LARGEST; size >= (int)TEXT_SMALL; size--) {
        metrics m = measure(p, area, source, (float)size);
        bool is_whole = lines_fit(source, 0, source->count, &m);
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

// The earliest first line with which that line is still in sight.
static size_t first_to_show(const indexed_source *source, const metrics *m, size_t line) {
    size_t first = line;
    while (first > 0 && lines_fit(source, first - 1, line + 1, m)) {
        first--;
    }
    return first;
}

// An edit stays where it is, and moves no further than the caret needs.
static size_t first_edited_line(const source_panel *panel, const metrics *m) {
    const indexed_source *source = panel->edited;
    size_t lowest = 0;
    size_t highest = first_to_show(source, m, source->count - 1);
    if (panel->follows_caret) {
        size_t line = source->count - 1;
        while (source->lines[line].start > panel->caret) {
            line--;
        }
        lowest = first_to_show(source, m, line + 1 < source->count ? line + 1 : line);
        highest = line < highest ? line : highest;
    }
    size_t first = panel->first_line > lowest ? panel->first_line : lowest;
    return first < highest ? first : highest;
}

// It moves in jumps of a third of the panel, so the text mostly stands still.
static size_t first_line(const indexed_source *source, const metrics *m, const source_look *look) {
    size_t focus = look->focus > 0 && look->focus <= source->count ? look->focus - 1 : 0;
    size_t jump = m->rows / 3 + 1;
    size_t first = focus / jump > 0 ? (focus / jump - 1) * jump : 0;
    size_t end = focus + 3 < source->count ? focus + 3 : source->count; // with what comes next
    while (first < focus && !lines_fit(source, first, end, m)) {
        first++;
    }
    size_t last_first = first_to_show(source, m, source->count - 1);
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

static void note_row(source_panel *panel, rect area, const char *text, const piece *part) {
    if (panel && panel->row_count < SOURCE_MOST_ROWS) {
        source_row *row = &panel->rows[panel->row_count++];
        text += part->start;
        *row = (source_row){area, part->start, part->length, text[part->length] == '\n'};
        bool is_whole = part->length < SOURCE_ROW_BYTES;
        memcpy(row->text, text,
               is_whole ? part->length : utf8_character_start(text, SOURCE_ROW_BYTES - 1));
    }
}

// NULL if there are none, or the lines may have moved.
static const line_ranges *highlights_of(const painter *p) {
    const source_panel *panel = p->source_panel;
    bool has_any = panel && panel->highlights && panel->highlights->count > 0;
    return has_any && !panel->edited ? panel->highlights : NULL;
}

// A line that is running comes before them.
static size_t first_highlighted_line(const line_ranges *highlights, const indexed_source *source,
                                     const metrics *m, const source_look *look) {
    if (look->mark_count > 0 && look->marks[0].kind == MARK_RUNNING && look->marks[0].line > 0) {
        return first_line(source, m, look);
    }
    size_t top = source->count - 1;
    size_t bottom = 0;
    for (size_t i = 0; i < highlights->count; i++) {
        top = highlights->ranges[i].first - 1 < top ? highlights->ranges[i].first - 1 : top;
        bottom = highlights->ranges[i].last > bottom ? highlights->ranges[i].last : bottom;
    }
    size_t end = source->count - 1;
    size_t first = first_to_show(source, m, bottom + 1 < end ? bottom + 1 : end);
    float scrolled = (float)(first < top ? first : top) + (float)look->scroll;
    return (size_t)clamp(scrolled, 0, (float)first_to_show(source, m, end));
}

static void dim_from(draw_list *list, size_t first_item) {
    for (draw_item *item = list->items + first_item; item < list->items + list->count; item++) {
        item->color = color_fade(item->color, 0.42F);
    }
}

static void paint_lines(painter *p, rect area, const indexed_source *source,
                        const source_look *look, metrics m, size_t first) {
    source_panel *panel = p->source_panel;
    if (panel) {
        panel->area = area;
        panel->size = m.size;
        panel->first_line = first;
        panel->row_count = 0;
    }
    size_t line = first;
    for (rect room = area; line < source->count; line++) {
        piece pieces[MOST_ROWS_A_LINE];
        size_t count = wrap(source, line, &m, pieces);
        if (line == first && count > m.rows) {
            count = m.rows;
        }
        if (count == 0 || (float)count * m.pitch > room.h) {
            break;
        }
        rect rows = rect_cut_top(&room, (float)count * m.pitch);
        const line_ranges *highlights = highlights_of(p);
        bool is_highlighted = highlights && line_ranges_have(highlights, (uint32_t)line + 1);
        if (is_highlighted) {
            draw_box(p->list, rect_inset(rows, -6, 0), 0, p->theme->control);
        }
        bool runs = paint_marks(p, rows, &m, look, line);
        size_t first_item = p->list->count;
        pen number = {{FACE_MONO, fmaxf(TEXT_SMALL, floorf(m.size * 0.8F))},
                      runs ? p->theme->text : p->theme->muted,
                      ALIGN_RIGHT};
        rect gutter = rect_cut_left(&rows, m.gutter);
        paint_text(p, (rect){gutter.x, gutter.y, gutter.w - m.size, m.pitch}, number,
                   label_of("%zu", source->lines_before + line + 1).text);
        for (const piece *part = pieces; part < pieces + count; part++) {
            rect row = rect_cut_top(&rows, m.pitch);
            rect_cut_left(&row, (float)part->indent * m.advance);
            note_row(panel, row, source->text, part);
            paint_code_line(p, row, m.size, source->text + part->start, source->kinds + part->start,
                            part->length);
        }
        if (highlights && !is_highlighted && !runs) {
            dim_from(p->list, first_item);
        }
    }
    if (line - first < source->count) {
        paint_scroll_bar(p, area, (float)first / (float)source->count,
                         (float)line / (float)source->count);
    }
}

void paint_source(painter *p, rect area, const indexed_source *source, const source_look *look) {
    source_panel *panel = p->source_panel;
    if (!panel || !panel->edited) {
        metrics m = choose_size(p, area, source);
        const line_ranges *highlights = highlights_of(p);
        paint_lines(p, area, source, look, m,
                    highlights ? first_highlighted_line(highlights, source, &m, look)
                               : first_line(source, &m, look));
        return;
    }
    metrics m = choose_size(p, area, panel->edited);
    if (panel->most_size > 0 && m.size > panel->most_size) {
        m = measure(p, area, panel->edited, panel->most_size);
    }
    panel->most_size = m.size;
    paint_lines(p, area, panel->edited, panel->keeps_marks ? look : &(source_look){0}, m,
                first_edited_line(panel, &m));
}
