// console.table: a row for each element or entry, and a column for each key that any of them has.
#include <math.h>
#include <stdlib.h>

#include "app/model/script/console/walk.h"
#include "loop/memory.h"

enum { MAX_CELLS = 1000000, MAX_TEXT = 1 << 26 };

typedef struct {
    strbuf_list cells; // the heading first; short columns end in blanks
    size_t width;
} column;

typedef struct {
    walk walk;
    column *columns;
    size_t count;
    size_t capacity;
    size_t rows;
    JSValue places; // each key's place among the columns
} table;

static void set_cell(column *c, size_t row, strbuf text) {
    while (c->cells.count <= row) {
        strbuf_list_push(&c->cells, (strbuf){0});
    }
    size_t width = strbuf_columns(&text);
    c->width = width > c->width ? width : c->width;
    strbuf_free(&c->cells.items[row]);
    c->cells.items[row] = text;
}

static void set_name(table *t, column *c, size_t row, JSAtom name) {
    strbuf text = {0};
    walk_add_text(&t->walk, &text, walk_hold(&t->walk, JS_AtomToString(t->walk.ctx, name)));
    set_cell(c, row, text);
}

static column headed(const char *heading) {
    column c = {0};
    strbuf text = {0};
    strbuf_add(&text, heading);
    set_cell(&c, 0, text);
    return c;
}

static void add_column(table *t, column c) {
    LL_APPEND(t->columns, t->count, t->capacity, c);
}

static void check_size(table *t, size_t size, size_t limit) {
    if (size > limit && !t->walk.failed) {
        walk_hold(&t->walk, JS_ThrowRangeError(t->walk.ctx, "console.table: too large to print"));
    }
}

static void set_value(table *t, column *c, size_t row, JSValueConst value) {
    walk *w = &t->walk;
    inspect_options options = w->options;
    options.depth = 0;
    options.max_array_length = 3;
    options.break_length = INFINITY;
    value_kind kind = kind_of(w->kinds, value);
    if (kind != KIND_ARRAY && kind != KIND_TYPED_ARRAY) {
        key_list keys = walk_keys(w, value, JS_GPN_STRING_MASK | JS_GPN_ENUM_ONLY);
        options.depth = keys.count > 2 ? -1 : 0;
        walk_free_keys(w, &keys);
    }
    strbuf text = {0};
    w->failed = w->failed || !inspect_value(w->inspector, &text, value, &options);
    set_cell(c, row, text);
}

static void fill_from_collection(table *t, JSValueConst data, bool is_map) {
    walk *w = &t->walk;
    add_column(t, headed("(iteration index)"));
    if (is_map) {
        add_column(t, headed("Key"));
    }
    add_column(t, headed("Values"));
    JSValueConst entries = walk_hold(w, kind_entries(w->kinds, data, MAX_CELLS + 1));
    t->rows = (size_t)walk_number(w, walk_get(w, entries, "length"));
    check_size(t, t->rows, MAX_CELLS);
    for (uint32_t i = 0; i < t->rows && !w->failed; i++) {
        JSValueConst entry = walk_at(w, entries, i);
        set_value(t, &t->columns[0], i + 1, JS_NewUint32(w->ctx, i));
        if (is_map) {
            set_value(t, &t->columns[1], i + 1, walk_get(w, entry, "0"));
            set_value(t, &t->columns[2], i + 1, walk_get(w, entry, "1"));
        } else {
            set_value(t, &t->columns[1], i + 1, entry);
        }
    }
}

static column *column_for(table *t, JSAtom key) {
    JSValueConst place = walk_get_atom(&t->walk, t->places, key);
    if (JS_IsNumber(place)) {
        return &t->columns[JS_VALUE_GET_INT(place)];
    }
    JS_DefinePropertyValue(t->walk.ctx, t->places, key, JS_NewInt32(t->walk.ctx, (int)t->count),
                           JS_PROP_C_W_E);
    add_column(t, (column){0});
    set_name(t, &t->columns[t->count - 1], 0, key);
    check_size(t, t->count * t->rows, MAX_CELLS);
    return &t->columns[t->count - 1];
}

static void fill_row(table *t, size_t row, JSValueConst item, const key_list *keys) {
    for (size_t i = 0; i < keys->count && !t->walk.failed; i++) {
        column *c = column_for(t, keys->items[i]);
        if (walk_has_own(&t->walk, item, keys->items[i])) {
            set_value(t, c, row, walk_get_atom(&t->walk, item, keys->items[i]));
        }
    }
}

// Columns stand as an object's keys do: numbers first.
static void order_columns(table *t) {
    key_list keys = walk_keys(&t->walk, t->places, JS_GPN_STRING_MASK);
    if (keys.count + 1 == t->count) {
        column *ordered = ll_alloc(t->capacity, sizeof(column));
        ordered[0] = t->columns[0];
        for (size_t i = 0; i < keys.count; i++) {
            ordered[i + 1] = *column_for(t, keys.items[i]);
        }
        free(t->columns);
        t->columns = ordered;
    }
    walk_free_keys(&t->walk, &keys);
}

static key_list keys_named_by(walk *w, JSValueConst array) {
    key_list keys = {0};
    double length = fmin(walk_number(w, walk_get(w, array, "length")), MAX_CELLS);
    for (uint32_t i = 0; i < length && !w->failed; i++) {
        strbuf name = {0};
        walk_add_text(w, &name, walk_at(w, array, i));
        LL_PUSH(&keys, JS_NewAtomLen(w->ctx, strbuf_text(&name), name.length));
        strbuf_free(&name);
    }
    return keys;
}

static void fill_from_object(table *t, JSValueConst data, JSValueConst wanted) {
    walk *w = &t->walk;
    key_list rows = walk_keys(w, data, JS_GPN_STRING_MASK | JS_GPN_ENUM_ONLY);
    key_list chosen = JS_IsObject(wanted) ? keys_named_by(w, wanted) : (key_list){0};
    column values = headed("Values");
    add_column(t, headed("(index)"));
    t->rows = rows.count;
    check_size(t, t->rows, MAX_CELLS);
    size_t mark = w->held_count;
    for (size_t i = 0; i < rows.count && !w->failed; i++) {
        walk_rewind(w, mark);
        set_name(t, &t->columns[0], i + 1, rows.items[i]);
        JSValueConst item = walk_get_atom(w, data, rows.items[i]);
        if (JS_IsObject(wanted)) {
            fill_row(t, i + 1, item, &chosen);
        } else if (JS_IsObject(item)) {
            key_list keys = walk_keys(w, item, JS_GPN_STRING_MASK | JS_GPN_ENUM_ONLY);
            fill_row(t, i + 1, item, &keys);
            walk_free_keys(w, &keys);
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
    walk_free_keys(w, &chosen);
    walk_free_keys(w, &rows);
}

static void draw_rule(const table *t, strbuf *out, const char *left, const char *middle,
                      const char *right) {
    for (size_t i = 0; i < t->count; i++) {
        strbuf_add(out, i == 0 ? left : middle);
        strbuf_repeat(out, "─", t->columns[i].width + 2);
    }
    strbuf_add(out, right);
}

static void draw_row(const table *t, strbuf *out, size_t row) {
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

static void draw(table *t, strbuf *out) {
    size_t width = 0;
    for (size_t i = 0; i < t->count; i++) {
        width += t->columns[i].width;
    }
    check_size(t, width * t->rows, MAX_TEXT);
    if (t->walk.failed) {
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

bool inspect_table(inspector *self, strbuf *out, JSValueConst data, JSValueConst columns) {
    table t = {0};
    walk_begin(&t.walk, self, NULL);
    t.places = walk_hold(&t.walk, JS_NewObjectProto(self->ctx, JS_NULL));
    value_kind kind = kind_of(self->kinds, data);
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
    return walk_end(&t.walk);
}
