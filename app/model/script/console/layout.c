// Sets an object's entries on one line, in columns, or one to a line.
#include <math.h>
#include <stdlib.h>

#include "app/model/script/console/walk.h"
#include "loop/memory.h"

enum { GAP = 2, MAX_COLUMNS = 15 }; // the gap is a comma and a space

// Aims at a block that looks square, where a character is 2.5 times as high as it is wide.
static size_t count_columns(const walk *w, const size_t *widths, size_t count, size_t entries) {
    double total = 0;
    double widest = 0;
    for (size_t i = 0; i < count; i++) {
        total += (double)(widths[i] + GAP);
        widest = fmax(widest, (double)(widths[i] + GAP));
    }
    double room = w->options.break_length - (double)w->indent;
    if (widest * 3 >= room || (total / widest <= 5 && widest > 6 + GAP)) {
        return 1;
    }
    double width = fmax(widest - 3 - sqrt(widest - total / (double)entries), 1);
    double columns = round(sqrt(2.5 * width * (double)count) / width);
    columns = fmin(fmin(columns, floor(room / widest)), fmin(w->options.compact * 4, MAX_COLUMNS));
    return (size_t)columns;
}

static strbuf make_row(const strbuf *cells, const size_t *widths, const size_t *column_widths,
                       size_t count, bool flush_right) {
    strbuf row = {0};
    for (size_t i = 0; i < count; i++) {
        size_t padding = column_widths[i] - widths[i];
        strbuf_repeat(&row, " ", flush_right ? padding : 0);
        strbuf_join(&row, &cells[i]);
        if (i + 1 < count) {
            strbuf_add(&row, ", ");
            strbuf_repeat(&row, " ", flush_right ? 0 : padding);
        }
    }
    return row;
}

static bool holds_numbers(walk *w, const outline *o) {
    bool numbers = true;
    for (uint32_t i = 0; i < o->entries.count && numbers && !w->s->failed; i++) {
        JSValueConst element = scope_at(w->s, o->value, i);
        numbers = JS_IsNumber(element) || JS_IsBigInt(w->s->js, element);
    }
    return numbers;
}

// Replaces the entries by rows of them, if they are short and many.
static bool group_in_rows(walk *w, outline *o) {
    strbuf_list *entries = &o->entries;
    bool has_rest = w->options.max_array_length < (double)entries->count;
    size_t count = entries->count - has_rest;
    size_t *widths = ll_alloc(count, sizeof(size_t));
    for (size_t i = 0; i < count; i++) {
        widths[i] = strbuf_columns(&entries->items[i]);
    }
    size_t columns = count_columns(w, widths, count, entries->count);
    if (columns > 1) {
        size_t column_widths[MAX_COLUMNS] = {0};
        for (size_t i = 0; i < count; i++) {
            size_t *widest = &column_widths[i % columns];
            *widest = widths[i] > *widest ? widths[i] : *widest;
        }
        bool flush_right = holds_numbers(w, o);
        strbuf_list rows = {0};
        for (size_t i = 0; i < count; i += columns) {
            size_t cells = count - i < columns ? count - i : columns;
            strbuf_list_push(
                &rows, make_row(entries->items + i, widths + i, column_widths, cells, flush_right));
        }
        if (has_rest) {
            strbuf_list_push(&rows, entries->items[--entries->count]);
        }
        strbuf_list_free(entries);
        *entries = rows;
    }
    free(widths);
    return columns > 1;
}

static bool fits(const walk *w, const outline *o, size_t taken) {
    size_t length = taken + o->entries.count;
    if ((double)(length + o->entries.count) > w->options.break_length) {
        return false;
    }
    for (size_t i = 0; i < o->entries.count; i++) {
        const strbuf *entry = &o->entries.items[i];
        length += strbuf_units(entry);
        if ((double)length > w->options.break_length ||
            (!w->options.dense && strbuf_has_newline(entry))) {
            return false;
        }
    }
    return !strbuf_has_newline(&o->base);
}

// A space, or else a new line with that much indentation.
static void add_break(strbuf *out, bool on_one_line, size_t indent) {
    strbuf_add(out, on_one_line ? " " : "\n");
    strbuf_repeat(out, " ", on_one_line ? 0 : indent);
}

static void add_entries(const walk *w, const outline *o, strbuf *out, bool on_one_line) {
    for (size_t i = 0; i < o->entries.count; i++) {
        if (i > 0) {
            strbuf_add(out, ",");
            add_break(out, on_one_line, w->indent + 2);
        }
        strbuf_join(out, &o->entries.items[i]);
    }
}

static void lay_out_densely(const walk *w, const outline *o, strbuf *out) {
    bool on_one_line = fits(w, o, 0);
    strbuf_join(out, &o->open);
    strbuf_add(out, o->base.length > 0 ? " " : "");
    strbuf_join(out, &o->base);
    add_break(out, on_one_line || (o->base.length == 0 && o->open.length == 1), w->indent + 2);
    add_entries(w, o, out, on_one_line);
    strbuf_printf(out, " %s", o->close);
}

void outline_lay_out(walk *w, outline *o, strbuf *out) {
    if (w->options.dense) {
        lay_out_densely(w, o, out);
        return;
    }
    bool on_one_line = false;
    if (w->options.compact >= 1 && !(o->is_list && o->entries.count > 6 && group_in_rows(w, o))) {
        size_t taken =
            o->entries.count + w->indent + strbuf_units(&o->open) + strbuf_units(&o->base) + 10;
        on_one_line = w->last_level - o->level < w->options.compact && fits(w, o, taken);
    }
    strbuf_join(out, &o->base);
    strbuf_add(out, o->base.length > 0 ? " " : "");
    strbuf_join(out, &o->open);
    add_break(out, on_one_line, w->indent + 2);
    add_entries(w, o, out, on_one_line);
    add_break(out, on_one_line, w->indent);
    strbuf_add(out, o->close);
}
