#include "tests/dom/fixture.h"

#include <stdlib.h>

#include "loop/memory.h"

static float measure(text_ruler *ruler, font font, const char *text, size_t length) {
    (void)text;
    ((fixture *)ruler)->measurements++;
    return font.size / 2 * (float)length;
}

static void count_dirtying(void *context) {
    ((fixture *)context)->dirtyings++;
}

int fixture_set_up(void **state) {
    fixture *f = *state = ll_alloc(1, sizeof *f);
    f->ruler.width = measure;
    f->document = dom_document_create((extent){800, 600});
    f->body = dom_body(f->document);
    dom_on_dirty(f->document, count_dirtying, f);
    return 0;
}

int fixture_tear_down(void **state) {
    fixture *f = *state;
    dom_document_destroy(f->document);
    draw_list_free(&f->list);
    dom_marks_free(&f->marks);
    free(f);
    return 0;
}

void fixture_render(fixture *f) {
    dom_update_style(f->document);
    dom_update_layout(f->document, &f->ruler);
    dom_paint(f->document, &f->list, &f->marks);
}

const draw_item *fixture_find(const fixture *f, draw_kind kind) {
    for (size_t i = 0; i < f->list.count; i++) {
        if (f->list.items[i].kind == kind) {
            return &f->list.items[i];
        }
    }
    return NULL;
}
