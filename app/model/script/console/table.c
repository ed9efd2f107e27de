// console.table: a row for each element or entry, and a column for each key that any of them has.
#include <math.h>
#include <stdlib.h>

#include "app/model/script/console/inspect.h"

enum { MAX_CELLS = 1000000, MAX_TEXT = 1 << 26 };

typedef struct {
    strbuf_list cells; // the heading first; short columns end in blanks
    size_t width;
} column;

typedef struct {
    scope *s;
    column *columns;
    size_t count;
    size_t capacity;
    size_t rows;
    JSValue places; // each key's place among the columns
} grid;

static void set_cell(column *c, size_t row, strbuf text) {
    while (c->cells.count <= row) {
        strbuf_list_push(&c->cells, (strbuf){0});
    }
    size_t width = strbuf_columns(&text);
    c->width = width > c->width ? width : c->width;
    strbuf_free(&c->cells.items[row]);
    c->cells.items[row] = text;
}

static void set_name(grid *t, column *c, size_t row, JSAtom name) {
    strbuf text = {0};
    scope_add_text(t->s, &text, scope_key_value(t->s, name));
    set_cell(c, row, text);
}

static column headed(const char *heading) {
    column c = {0};
    strbuf text = {0};
    strbuf_add(&text, heading);
    set_cell(&c, 0, text);
    return c;
}

static void add_column(grid *t, column c) {
    LL_APPEND(t->columns, t->count, t->capacity, c);
}

static void check_size(grid *t, size_t size, size_t limit) {
    if (size > limit && !t->s->failed) {
        scope_hold(t->s, JS_ThrowRangeError(t->s->js, "console.table: too large to print"));
    }
}

static key_list listed_keys(scope *s, JSValueConst object) {
    return scope_own_keys(s, object, JS_GPN_STRING_MASK | JS_GPN_ENUM_ONLY);
}

static void set_value(grid *t, column *c, size_t row, JSValueConst value) {
    scope *s = t->s;
    inspect_options options = *inspect_defaults(s);
    options.depth = 0;
    options.max_array_length = 3;
    options.break_length = INFINITY;
    value_kind kind = scope_kind(s, value);
    if (kind != KIND_ARRAY && kind != KIND_TYPED_ARRAY) {
        options.depth = listed_keys(s, value).count > 2 ? -1 : 0;
    }
    strbuf text = {0};
    inspect_value(s, &text, value, &options);
    set_cell(c, row, text);
}

static void fill_from_collection(grid *t, JSValueConst data, bool is_map) {
    scope *s = t->s;
    add_column(t, headed("(iteration index)"));
    if (is_map) {
        add_column(t, headed("Key"));
    }
    add_column(t, headed("Values"));
    JSValueConst entries = scope_entries(s, data, MAX_CELLS + 1);
    t->rows = scope_length(s, entries);
    check_size(t, t->rows, MAX_CELLS);
    for (uint32_t i = 0; i < t->rows && !s->failed; i++) {
        JSValueConst entry = scope_at(s, entries, i);
        set_value(t, &t->columns[0], i + 1, number_value(i));
        if (is_map) {
            set_value(t, &t->columns[1], i + 1, scope_get(s, entry, "0"));
            set_value(t, &t->columns[2], i + 1, scope_get(s, entry, "1"));
        } else {
            set_value(t, &t->columns[1], i + 1, entry);
        }
    }
}

static column *column_for(grid *t, JSAtom key) {
    JSValueConst place = scope_get_key(t->s, t->places, key);
    if (JS_IsNumber(place)) {
        return &t->columns[JS_VALUE_GET_INT(place)];
    }
    scope_define_key(t->s, t->places, key, number_value((double)t->count), JS_PROP_C_W_E);
    add_column(t, (column){0});
    set_name(t, &t->columns[t->count - 1], 0, key);
    check_size(t, t->count * t->rows, MAX_CELLS);
    return &t->columns[t->count - 1];
}

static void fill_row(grid *t, size_t row, JSValueConst item, const key_list *keys) {
    for (size_t i = 0; i < keys->count && !t->s->failed; i++) {
        column *c = column_for(t, keys->items[i]);
        if (scope_descriptor(t->s, item, keys->items[i], NULL)) {
            set_value(t, c, row, scope_get_key(t->s, item, keys->items[i]));
        }
    }
}

// Columns stand as an object's keys do: numbers first.
static void order_columns(grid *t) {
    key_list keys = scope_own_keys(t->s, t->places, JS_GPN_STRING_MASK);
    if (keys.count + 1 == t->count) {
        column *ordered = ll_alloc(t->capacity, sizeof(column));
        ordered[0] = t->columns[0];
        for (size_t i = 0; i < keys.count; i++) {
            ordered[i + 1] = *column_for(t, keys.items[i]);
        }
        free(t->columns);
        t->columns = ordered;
    }
}

static key_list keys_named_by(scope *s, JSValueConst array) {
    size_t count = (size_t)fmin(scope_length(s, array), MAX_CELLS);
    JSAtom *keys = scope_own(s, ll_alloc(count + 1, sizeof(JSAtom)));
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = scope_named_key(s, scope_text(s, scope_at(s, array, i), NULL));
    }
    return (key_list){keys, count};
}

static void fill_from_object(grid *t, JSValueConst data, JSValueConst wanted) {
    scope *s = t->s;
    key_list rows = listed_keys(s, data);
    key_list chosen = JS_IsObject(wanted) ? keys_named_by(s, wanted) : (key_list){0};
    column values = headed("Values");
    add_column(t, headed("(index)"));
    t->rows = rows.count;
    check_size(t, t->rows, MAX_CELLS);
    size_t mark = s->held_count;
    for (size_t i = 0; i < rows.count && !s->failed; i++) {
        scope_rewind(s, mark);
        set_name(t, &t->columns[0], i + 1, rows.items[i]);
        JSValueConst item = scope_get_key(s, data, rows.items[i]);
        if (JS_IsObject(wanted)) {
            fill_row(t, i + 1, item, &chosen);
        } else if (JS_IsObject(item)) {
            key_list keys = listed_keys(s, item);
            fill_row(t, i + 1, item, &keys);
        } else {
            set_value(t, &values, i + 1, item);
        }
    }
    order_columns(t);
    if (values.cells.count > 1) {
        add_column(t, values);
    } else {
        strbuf_list_free(&values.cells);
    }
}

static void draw_rule(const grid *t, strbuf *out, const char *left, const char *middle,
                      const char *right) {
    for (size_t i = 0; i < t->count; i++) {
        strbuf_add(out, i == 0 ? left : middle);
        strbuf_repeat(out, "─", t->columns[i].width + 2);
    }
    strbuf_add(out, right);
}

static void draw_row(const grid *t, strbuf *out, size_t row) {
    const strbuf blank = {0};
    for (size_t i = 0; i < t->count; i++) {
        const column *c = &t->columns[i];
        const strbuf *cell = row < c->cells.count ? &c->cells.items[row] : &blank;
        strbuf_add(out, "│ ");
        strbuf_join(out, cell);
        strbuf_repeat(out, " ", c->width - strbuf_columns(cell) + 1);
    }
    strbuf_add(out, "│\n");
}

static void draw(grid *t, strbuf *out) {
    size_t width = 0;
    for (size_t i = 0; i < t->count; i++) {
        width += t->columns[i].width;
    }
    check_size(t, width * t->rows, MAX_TEXT);
    if (t->s->failed) {
        return;
    }
    draw_rule(t, out, "┌", "┬", "┐\n");
    draw_row(t, out, 0);
    draw_rule(t, out, "├", "┼", "┤\n");
    for (size_t row = 1; row <= t->rows; row++) {
        draw_row(t, out, row);
    }
    draw_rule(t, out, "└", "┴", "┘");
}

void inspect_table(scope *s, strbuf *out, JSValueConst data, JSValueConst columns) {
    grid t = {.s = s, .places = scope_dictionary(s)};
    value_kind kind = scope_kind(s, data);
    if (kind == KIND_MAP || kind == KIND_SET) {
        fill_from_collection(&t, data, kind == KIND_MAP);
    } else {
        fill_from_object(&t, data, columns);
    }
    draw(&t, out);
    for (size_t i = 0; i < t.count; i++) {
        strbuf_list_free(&t.columns[i].cells);
    }
    free(t.columns);
}
