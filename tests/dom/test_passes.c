// Style, layout and paint: when each has work, and what paint hands to the compositor.
// Geometry that scripts can read is checked against Chromium, in the conformance cases.
#include <stdio.h>

#include "app/model/dom/paint/brush.h"
#include "app/model/dom/transition.h"
#include "tests/dom/fixture.h"

static void passes_rest_when_clean(void **state) {
    fixture *f = *state;
    dom_node *box = dom_add(f->body, "div", NULL, "width: 10px; height: 10px; background: red");
    fixture_render(f);
    assert_int_equal(f->measurements, 0);
    dom_style_set_px(box, CSS_WIDTH, 10);
    assert_false(dom_update_style(f->document));
    assert_false(dom_update_layout(f->document, &f->ruler));
    assert_false(dom_paint(f->document, &f->list, &f->marks));
    assert_int_equal(f->dirtyings, 0);

    dom_style_set_px(box, CSS_WIDTH, 20);
    dom_style_set_px(box, CSS_HEIGHT, 20);
    assert_int_equal(f->dirtyings, 1);
    assert_true(dom_update_style(f->document));
    assert_true(dom_update_layout(f->document, &f->ruler));
    assert_true(dom_paint(f->document, &f->list, &f->marks));
    assert_rect(f->list.items[0].rect, 8, 8, 20, 20);
}

static void transform_and_colour_need_no_layout(void **state) {
    fixture *f = *state;
    dom_node *box = dom_add(f->body, "div", NULL, "width: 40px; height: 20px");
    fixture_render(f);
    dom_style_add(box, "transform: translate(100px, 50%) rotate(90deg) scale(2); background: #08f");
    assert_true(dom_update_style(f->document));
    assert_false(dom_update_layout(f->document, &f->ruler));
    assert_true(dom_paint(f->document, &f->list, &f->marks));
    assert_rect(f->list.items[0].rect, 88, 8, 80, 40);
    assert_float_equal(f->list.items[0].angle, M_PI / 2, 1e-5);
    assert_int_equal(f->list.items[0].color.g, 0x88);
    assert_ptr_equal(dom_hit_test(f->document, (point){128, 60}), box);
    assert_ptr_not_equal(dom_hit_test(f->document, (point){95, 25}), box);
}

static void detached_nodes_dirty_nothing(void **state) {
    fixture *f = *state;
    fixture_render(f);
    dom_node *loose = dom_create(f->document, DOM_ELEMENT, "div");
    dom_set_text(dom_add(loose, "p", NULL, "color: red"), "words");
    assert_false(dom_needs_paint(f->document));
    dom_release(loose);
}

static void text_wraps_and_is_measured_once(void **state) {
    fixture *f = *state;
    dom_node *box = dom_add(f->body, "div", NULL, "width: 80px; text-align: center");
    dom_set_text(box, "  one   two\nthree ");
    fixture_render(f);
    assert_rect(dom_bounding_rect(box), 8, 8, 80, 36);
    assert_string_equal(draw_item_text(&f->list, &f->list.items[0]), "one two");
    assert_rect(f->list.items[0].rect, 20, 22, 56, 0);
    assert_string_equal(draw_item_text(&f->list, &f->list.items[1]), "three");
    size_t measurements = f->measurements;
    dom_style_set_px(box, CSS_WIDTH, 300);
    fixture_render(f);
    assert_string_equal(draw_item_text(&f->list, &f->list.items[0]), "one two three");
    assert_int_equal(f->measurements, measurements);
}

static void a_moved_empty_box_gets_a_placeholder(void **state) {
    fixture *f = *state;
    dom_node *box = dom_add(f->body, "div", "box", NULL);
    fixture_render(f);
    assert_int_equal(f->list.count, 0);
    dom_style_set_translate(box, (point){100, 0});
    fixture_render(f);
    assert_rect(f->list.items[0].rect, 108, 8, 48, 48);
    assert_rect(f->marks.items[0].rect, 108, 8, 48, 48);
    assert_rect(dom_bounding_rect(box), 108, 8, 784, 0);
    assert_ptr_equal(dom_hit_test(f->document, (point){120, 30}), box);
}

static void text_is_readable_on_any_ground(void **state) {
    static const char *const styles[] = {"background: white", "background: navy", "color: black",
                                         "background: yellow", "color: blue"};
    fixture *f = *state;
    dom_node *box = dom_add(f->body, "div", NULL, NULL);
    dom_set_text(box, "text");
    for (size_t i = 0; i < 2 * sizeof styles / sizeof *styles; i++) {
        dom_set_theme(f->document, i % 2 ? &theme_light : &theme_dark);
        dom_set_attribute(box, "style", styles[i / 2]);
        fixture_render(f);
        const draw_item *backdrop = fixture_find(f, DRAW_BOX);
        assert_true(brush_contrast(fixture_find(f, DRAW_TEXT)->color,
                                   backdrop ? backdrop->color : dom_theme(f->document)->panel) >=
                    4.5F);
    }
}

static void only_what_is_on_screen_is_painted(void **state) {
    fixture *f = *state;
    for (int i = 0; i < 10000; i++) {
        char text[16];
        snprintf(text, sizeof text, "row%d", i);
        dom_set_text(dom_add(f->body, "div", text, NULL), text);
    }
    fixture_render(f);
    dom_scroll_wheel(f->body, 18 * 5000 + 10);
    assert_false(dom_needs_layout(f->document));
    fixture_render(f);
    assert_in_range(f->list.count, 33, 37);
    assert_non_null(dom_find_id(f->document, "row9999"));
    assert_ptr_equal(dom_hit_test(f->document, (point){9, 1}), dom_find_id(f->document, "row5000"));
}

static void marks_give_items_and_keep_room_for_fields(void **state) {
    fixture *f = *state;
    dom_node *panel = dom_add(f->body, "div", "panel", "position: absolute; background: red");
    dom_set_text(dom_add(panel, "div", NULL, "position: absolute"), "inside");
    dom_style_add(panel, "width: 50px; height: 50px; z-index: -1");
    fixture_render(f);
    assert_string_equal(f->marks.items[0].id, "panel");
    assert_int_equal(f->marks.items[0].count, 2);

    for (int i = 0; i < 2 * DOM_MAX_MARKS; i++) {
        dom_add(f->body, "div", "filler", "height: 1px");
    }
    dom_set_focus(f->document, dom_add(f->body, "input", NULL, NULL));
    fixture_render(f);
    assert_int_equal(f->marks.count, DOM_MAX_MARKS);
    assert_true(f->marks.items[DOM_MAX_MARKS - 1].editable);
    assert_true(f->marks.items[DOM_MAX_MARKS - 1].focused);
}

static void a_field_keeps_the_end_of_its_text_in_view(void **state) {
    fixture *f = *state;
    dom_node *field = dom_add(f->body, "input", NULL, "width: 100px");
    for (int i = 0; i < 30; i++) {
        assert_true(dom_type_key(field, "é"));
    }
    assert_false(dom_type_key(field, "Enter"));
    fixture_render(f);
    const draw_item *text = fixture_find(f, DRAW_TEXT);
    assert_true(text->rect.x < text->clip.x);
    assert_float_equal(rect_right(text->rect), rect_right(text->clip), 0.02);
    for (int i = 0; i < 29; i++) {
        assert_true(dom_type_key(field, "Backspace"));
    }
    assert_string_equal(dom_value(field), "é");
}

static void the_deepest_nest_of_flex_boxes_is_laid_out(void **state) {
    fixture *f = *state;
    dom_node *inner = f->body;
    for (int depth = 3; depth < DOM_MAX_DEPTH; depth++) {
        inner = dom_add(inner, "div", NULL,
                        depth % 2 ? "display: flex; padding: 1px"
                                  : "display: flex; flex-direction: column; flex: 1");
    }
    assert_int_equal(dom_set_text(inner, "deep"), DOM_OK);
    assert_null(dom_add(dom_add(inner, "b", NULL, NULL), "b", NULL, NULL));
    fixture_render(f);
    assert_string_equal(draw_item_text(&f->list, fixture_find(f, DRAW_TEXT)), "deep");
}

static void ignore_event(void *context, const dom_transition_event *event) {
    (void)context;
    (void)event;
}

static void a_painted_frame_carries_on_transform_and_opacity_alone(void **state) {
    fixture *f = *state;
    dom_node *box = dom_add(f->body, "div", NULL,
                            "position: absolute; inset: 0; width: 40px; height: 20px;"
                            "background: red; transition: 1s linear");
    fixture_render(f);
    dom_style_add(box, "transform: translateX(400px) scale(3); opacity: 0; top: 100px");
    dom_advance_transitions(f->document, 5000, ignore_event, NULL);
    dom_update_style(f->document);
    assert_true(dom_commit_transitions(f->document));
    fixture_render(f);
    assert_rect(fixture_find(f, DRAW_BOX)->rect, 0, 0, 40, 20);
    dom_carry_on(&f->marks, &f->list, 5500);
    assert_rect(fixture_find(f, DRAW_BOX)->rect, 180, -10, 80, 40);
    assert_int_equal(fixture_find(f, DRAW_BOX)->color.a, 127);

    dom_advance_transitions(f->document, 6000, ignore_event, NULL);
    fixture_render(f);
    assert_false(dom_commit_transitions(f->document));
    assert_rect(dom_bounding_rect(box), 360, 80, 120, 60);
}

static void the_picture_zooms_out_to_a_box_beyond_the_edge(void **state) {
    fixture *f = *state;
    dom_set_viewport(f->document, (extent){400, 300});
    dom_allow_overview(f->document);
    dom_node *box = dom_add(f->body, "div", NULL,
                            "position: absolute; top: 0; left: 380px; width: 60px; height: 60px;"
                            "background: red");
    fixture_render(f);
    assert_rect(fixture_find(f, DRAW_BOX)->rect, 380, 0, 60, 60);
    dom_style_set(box, "left", "900px", false);
    fixture_render(f);
    assert_rect(fixture_find(f, DRAW_BOX)->rect, 300, 0, 20, 20);
    assert_rect(dom_bounding_rect(box), 900, 0, 60, 60);
    assert_ptr_equal(dom_hit_test(f->document, dom_point_under(f->document, (point){310, 10})),
                     box);
}

// Every point of the coloured side lies on the ring, within 45 degrees of where the top has turned.
static void a_round_border_keeps_its_coloured_side_in_place(void **state) {
    fixture *f = *state;
    dom_add(f->body, "div", NULL,
            "position: absolute; left: 50px; top: 50px; width: 80px; height: 80px;"
            "border: 10px solid transparent; border-top-color: blue; border-radius: 50%;"
            "transform: rotate(90deg)");
    fixture_render(f);
    assert_int_equal(f->list.count, 1);
    const draw_item *side = fixture_find(f, DRAW_POLYGON);
    assert_non_null(side);
    assert_true(side->point_count > 16);
    double widest = 0;
    for (size_t i = 0; i < side->point_count; i++) {
        point at = f->list.points[side->point_start + i];
        double x = side->rect.x + at.x * side->rect.w - 100;
        double y = side->rect.y + at.y * side->rect.h - 100;
        assert_float_equal(hypot(x, y), (i < side->point_count / 2 ? 50 : 40), 0.01);
        widest = fmax(widest, fabs(atan2(y, x)));
    }
    assert_float_equal(widest, M_PI / 4, 0.001);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(passes_rest_when_clean),
        FIXTURE_TEST(transform_and_colour_need_no_layout),
        FIXTURE_TEST(detached_nodes_dirty_nothing),
        FIXTURE_TEST(text_wraps_and_is_measured_once),
        FIXTURE_TEST(a_moved_empty_box_gets_a_placeholder),
        FIXTURE_TEST(text_is_readable_on_any_ground),
        FIXTURE_TEST(only_what_is_on_screen_is_painted),
        FIXTURE_TEST(marks_give_items_and_keep_room_for_fields),
        FIXTURE_TEST(a_field_keeps_the_end_of_its_text_in_view),
        FIXTURE_TEST(the_deepest_nest_of_flex_boxes_is_laid_out),
        FIXTURE_TEST(a_painted_frame_carries_on_transform_and_opacity_alone),
        FIXTURE_TEST(a_round_border_keeps_its_coloured_side_in_place),
        FIXTURE_TEST(the_picture_zooms_out_to_a_box_beyond_the_edge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
