#include "render/backend/text/line.h"

#include <fribidi.h>
#include <math.h>
#include <stdlib.h>
#include <utf8proc.h>

#include "loop/memory.h"
#include "render/draw/hash.h"
#include "render/draw/utf8.h"

#define GUESSED_ADVANCE 0.6F

enum { ASCII = 128 };

// Most text is ASCII and much of it changes in every frame. With ligatures off, only neighbours
// affect each other, so each character and each pair is shaped once. NaN is not known yet.
typedef struct {
    const typeface *typeface;
    uint32_t glyphs[ASCII];
    float advances[ASCII];
    float kernings[ASCII][ASCII];
} ascii_table;

// A run before it is shaped.
typedef struct {
    text_run run;
    FriBidiLevel level;
    hb_script_t script;
    bool is_number;
} item;

struct line_setter {
    typefaces *typefaces;
    hb_buffer_t *buffer;
    ascii_table *ascii[FACE_COUNT];
    memo lines; // those that are not ASCII
    font_face face;
    text_line line;
    size_t code_capacity, run_capacity, glyph_capacity;
};

static bool is_digit(uint32_t code) {
    return code >= '0' && code <= '9';
}

// ---- Shaping

static float ems(hb_position_t length) {
    return (float)length / TYPEFACE_UNITS;
}

// Leaves the glyphs in the buffer. The codes around the run decide how its ends join.
static void shape(line_setter *self, const item *item, const uint32_t *codes, size_t count) {
    static const hb_feature_t no_ligatures[] = {
        {HB_TAG('l', 'i', 'g', 'a'), 0, HB_FEATURE_GLOBAL_START, HB_FEATURE_GLOBAL_END},
        {HB_TAG('c', 'l', 'i', 'g'), 0, HB_FEATURE_GLOBAL_START, HB_FEATURE_GLOBAL_END},
        {HB_TAG('c', 'a', 'l', 't'), 0, HB_FEATURE_GLOBAL_START, HB_FEATURE_GLOBAL_END},
    };
    const text_run *run = &item->run;
    hb_buffer_clear_contents(self->buffer);
    hb_buffer_add_codepoints(self->buffer, codes, (int)count, run->start,
                             (int)(run->end - run->start));
    hb_buffer_set_direction(self->buffer, run->right_to_left ? HB_DIRECTION_RTL : HB_DIRECTION_LTR);
    hb_buffer_set_script(self->buffer, item->script);
    hb_shape(run->typeface->shaper, self->buffer, no_ligatures,
             run->is_fallback ? 0 : LL_COUNT(no_ligatures));
}

static float shape_ascii(line_setter *self, const typeface *typeface, const uint32_t *codes,
                         uint32_t count) {
    item latin = {.run = {.typeface = typeface, .end = count}, .script = HB_SCRIPT_LATIN};
    shape(self, &latin, codes, count);
    unsigned glyphs = 0;
    const hb_glyph_position_t *positions = hb_buffer_get_glyph_positions(self->buffer, &glyphs);
    float width = 0;
    for (unsigned i = 0; i < glyphs; i++) {
        width += ems(positions[i].x_advance);
    }
    return width;
}

// NULL if there is no font.
static ascii_table *find_ascii_table(line_setter *self) {
    ascii_table *table = self->ascii[self->face];
    if (!table) {
        table = self->ascii[self->face] = ll_alloc(1, sizeof *table);
        table->typeface = typefaces_own(self->typefaces, self->face);
        for (uint32_t code = ' '; code < ASCII && table->typeface; code++) {
            hb_font_t *font = table->typeface->shaper;
            hb_font_get_nominal_glyph(font, code, &table->glyphs[code]);
            table->advances[code] = ems(hb_font_get_glyph_h_advance(font, table->glyphs[code]));
            for (size_t next = 0; next < ASCII; next++) {
                table->kernings[code][next] = font_is_proportional(self->face) ? NAN : 0;
            }
        }
    }
    return table->typeface ? table : NULL;
}

static float kerning(line_setter *self, ascii_table *table, const uint32_t pair[2]) {
    float *known = &table->kernings[pair[0]][pair[1]];
    if (isnan(*known)) {
        *known = shape_ascii(self, table->typeface, pair, 2) - table->advances[pair[0]] -
                 table->advances[pair[1]];
    }
    return *known;
}

static placed_glyph *add_glyphs(line_setter *self, size_t count) {
    text_line *line = &self->line;
    line->glyph_count += count;
    line->glyphs = ll_reserve(line->glyphs, &self->glyph_capacity, line->glyph_count + 1,
                              sizeof *line->glyphs);
    return line->glyphs + line->glyph_count - count;
}

static void place_ascii(line_setter *self, const text_run *run) {
    ascii_table *table = find_ascii_table(self);
    placed_glyph *glyph = add_glyphs(self, run->end - run->start);
    const uint32_t *codes = self->line.codes;
    float x = self->line.width;
    for (uint32_t i = run->start; i < run->end; i++) {
        float advance = table->advances[codes[i]];
        float room = advance;
        if (is_digit(codes[i])) {
            room = table->advances['0'];
        } else if (i > run->start && !is_digit(codes[i - 1])) {
            x += kerning(self, table, &codes[i - 1]);
        }
        *glyph++ = (placed_glyph){table->glyphs[codes[i]], i, x + (room - advance) / 2, 0};
        x += room;
    }
    self->line.width = x;
}

static void place_shaped(line_setter *self, const item *item) {
    shape(self, item, self->line.codes, self->line.code_count);
    unsigned count = 0;
    const hb_glyph_info_t *infos = hb_buffer_get_glyph_infos(self->buffer, &count);
    const hb_glyph_position_t *at = hb_buffer_get_glyph_positions(self->buffer, &count);
    placed_glyph *glyphs = add_glyphs(self, count);
    for (unsigned i = 0; i < count; i++) {
        glyphs[i] = (placed_glyph){infos[i].codepoint, infos[i].cluster,
                                   self->line.width + ems(at[i].x_offset), -ems(at[i].y_offset)};
        self->line.width += ems(at[i].x_advance);
    }
}

static bool is_ascii(const uint32_t *codes, size_t start, size_t end) {
    while (start < end && codes[start] < ASCII) {
        start++;
    }
    return start == end;
}

static void add_run(line_setter *self, const item *item) {
    text_line *line = &self->line;
    text_run run = item->run;
    run.x = line->width;
    run.first_glyph = (uint32_t)line->glyph_count;
    if (!run.right_to_left && !run.is_fallback && is_ascii(line->codes, run.start, run.end)) {
        place_ascii(self, &run);
    } else {
        place_shaped(self, item);
    }
    run.end_glyph = (uint32_t)line->glyph_count;
    LL_APPEND(line->runs, line->run_count, self->run_capacity, run);
}

// ---- Runs

static bool steers_direction(uint32_t code) {
    return code == FRIBIDI_CHAR_LRM || code == FRIBIDI_CHAR_RLM || code == 0x61c ||
           (fribidi_get_bidi_type(code) & (FRIBIDI_MASK_EXPLICIT | FRIBIDI_MASK_ISOLATE));
}

// Returns each code's level, which is odd from right to left, and drops the codes that only steer.
static FriBidiLevel *resolve_levels(text_line *line, bool right_to_left) {
    int count = (int)line->code_count;
    FriBidiLevel *levels = ll_alloc(line->code_count, sizeof *levels);
    FriBidiCharType *types = ll_alloc(line->code_count, sizeof *types);
    FriBidiBracketType *brackets = ll_alloc(line->code_count, sizeof *brackets);
    FriBidiParType direction = right_to_left ? FRIBIDI_PAR_RTL : FRIBIDI_PAR_LTR;
    fribidi_get_bidi_types(line->codes, count, types);
    fribidi_get_bracket_types(line->codes, count, types, brackets);
    if (!fribidi_get_par_embedding_levels_ex(types, brackets, count, &direction, levels)) {
        memset(levels, 0, line->code_count);
    }
    line->code_count = 0;
    for (int i = 0; i < count; i++) {
        if (!steers_direction(line->codes[i])) {
            levels[line->code_count] = levels[i];
            line->codes[line->code_count++] = line->codes[i];
        }
    }
    free(brackets);
    free(types);
    return levels;
}

static item grapheme_at(line_setter *self, uint32_t start, FriBidiLevel level) {
    const uint32_t *codes = self->line.codes;
    uint32_t end = start + 1;
    int32_t state = 0;
    while (
        end < self->line.code_count &&
        !utf8proc_grapheme_break_stateful((int32_t)codes[end - 1], (int32_t)codes[end], &state)) {
        end++;
    }
    const typeface *chosen =
        typefaces_choose(self->typefaces, self->face, codes + start, end - start);
    return (item){
        .run = {.typeface = chosen,
                .is_fallback = chosen != find_ascii_table(self)->typeface,
                .right_to_left = FRIBIDI_LEVEL_IS_RTL(level),
                .start = start,
                .end = end},
        .level = level,
        .script = hb_unicode_script(hb_buffer_get_unicode_funcs(self->buffer), codes[start]),
        .is_number = is_digit(codes[start]),
    };
}

// Spaces and punctuation belong to the script around them.
static bool is_shared(hb_script_t script) {
    return script == HB_SCRIPT_COMMON || script == HB_SCRIPT_INHERITED;
}

static bool continues(const item *run, const item *next) {
    return run->run.typeface == next->run.typeface && run->level == next->level &&
           run->is_number == next->is_number &&
           (run->script == next->script || is_shared(run->script) || is_shared(next->script));
}

static size_t itemize(line_setter *self, const FriBidiLevel *levels, item *items) {
    size_t count = 0;
    for (uint32_t at = 0; at < self->line.code_count; at = items[count - 1].run.end) {
        item next = grapheme_at(self, at, levels[at]);
        if (count == 0 || !continues(&items[count - 1], &next)) {
            items[count++] = next;
            continue;
        }
        items[count - 1].run.end = next.run.end;
        if (!is_shared(next.script)) {
            items[count - 1].script = next.script;
        }
    }
    return count;
}

// Rule L2 of Unicode's bidirectional algorithm, on whole runs: each higher level turns round.
static void add_in_visual_order(line_setter *self, const item *items, size_t count, int level) {
    bool backwards = FRIBIDI_LEVEL_IS_RTL(level);
    while (count > 0) {
        size_t higher = 0;
        while (higher < count && items[backwards ? count - 1 - higher : higher].level > level) {
            higher++;
        }
        size_t taken = higher > 0 ? higher : 1;
        const item *first = backwards ? items + count - taken : items;
        if (higher > 0) {
            add_in_visual_order(self, first, taken, level + 1);
        } else {
            add_run(self, first);
        }
        count -= taken;
        if (!backwards) {
            items += taken;
        }
    }
}

// ---- Lines

static void *append(char **at, const void *bytes, size_t length) {
    void *copy = *at;
    if (length > 0) {
        memcpy(copy, bytes, length);
    }
    *at += length;
    return copy;
}

static const text_line *remember(line_setter *self, memo_entry *entry) {
    const text_line *line = &self->line;
    size_t runs = line->run_count * sizeof *line->runs;
    size_t glyphs = line->glyph_count * sizeof *line->glyphs;
    size_t codes = line->code_count * sizeof *line->codes;
    char *at = memo_allocate(&self->lines, entry, sizeof *line + runs + glyphs + codes);
    text_line *copy = append(&at, line, sizeof *line);
    copy->runs = append(&at, line->runs, runs);
    copy->glyphs = append(&at, line->glyphs, glyphs);
    copy->codes = append(&at, line->codes, codes);
    return copy;
}

static const text_line *set_unicode(line_setter *self, const char *text, size_t length) {
    memo_entry *entry = memo_find(&self->lines, hash_bytes(self->face, text, length));
    if (entry->value) {
        return entry->value;
    }
    text_line *line = &self->line;
    for (const char *at = text; at < text + length;) {
        line->codes[line->code_count++] = utf8_next_printable(&at, text + length);
    }
    item *items = ll_alloc(line->code_count, sizeof *items);
    FriBidiLevel *levels = resolve_levels(line, font_is_proportional(self->face) &&
                                                    utf8_is_right_to_left(text, length));
    add_in_visual_order(self, items, itemize(self, levels, items), 0);
    free(levels);
    free(items);
    return remember(self, entry);
}

const text_line *line_set(line_setter *self, font_face face, const char *text, size_t length) {
    text_line *line = &self->line;
    self->face = face;
    line->width = 0;
    line->code_count = line->run_count = line->glyph_count = 0;
    const ascii_table *table = find_ascii_table(self);
    if (!table || length == 0) {
        line->width = GUESSED_ADVANCE * (float)length;
        return line;
    }
    line->codes = ll_reserve(line->codes, &self->code_capacity, length, sizeof *line->codes);
    for (size_t i = 0; i < length; i++) {
        line->codes[i] = (uint8_t)text[i];
        if (line->codes[i] < ' ' || line->codes[i] > '~') {
            return set_unicode(self, text, length);
        }
    }
    line->code_count = length;
    add_run(self, &(item){.run = {.typeface = table->typeface, .end = (uint32_t)length}});
    return line;
}

line_setter *line_setter_create(typefaces *typefaces) {
    line_setter *self = ll_alloc(1, sizeof *self);
    self->typefaces = typefaces;
    self->buffer = hb_buffer_create();
    hb_buffer_set_flags(self->buffer, HB_BUFFER_FLAG_REMOVE_DEFAULT_IGNORABLES);
    return self;
}

void line_setter_destroy(line_setter *self) {
    for (font_face face = 0; face < FACE_COUNT; face++) {
        free(self->ascii[face]);
    }
    hb_buffer_destroy(self->buffer);
    memo_free(&self->lines);
    free(self->line.codes);
    free(self->line.runs);
    free(self->line.glyphs);
    free(self);
}
