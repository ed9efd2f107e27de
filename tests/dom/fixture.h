// A document with a ruler whose every byte is half an em wide.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "app/model/dom/document.h"
#include "app/model/dom/style.h"

typedef struct {
    text_ruler ruler;
    size_t measurements;
    size_t dirtyings;
    dom_document *document;
    dom_node *body;
    draw_list list;
    dom_marks marks;
} fixture;

int fixture_set_up(void **state);
int fixture_tear_down(void **state);
// Runs the three passes.
void fixture_render(fixture *f);
// The first item of that kind that was painted, or NULL.
const draw_item *fixture_find(const fixture *f, draw_kind kind);

#define FIXTURE_TEST(test) cmocka_unit_test_setup_teardown(test, fixture_set_up, fixture_tear_down)

#define assert_rect(actual, left, top, width, height) \
    do {                                              \
        rect found = (actual);                        \
        assert_float_equal(found.x, left, 0.02);      \
        assert_float_equal(found.y, top, 0.02);       \
        assert_float_equal(found.w, width, 0.02);     \
        assert_float_equal(found.h, height, 0.02);    \
    } while (0)
