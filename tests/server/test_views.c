// The server view and Node's inspector, as display lists: every word is whole, large enough, inside
// the picture and clear of every other.
#include <string.h>

#include "app/views/server/lab.h"
#include "loop/memory.h"
#include "render/views/live/scene.h"
#include "render/views/widgets/frame.h"
#include "tests/server/fixture.h"

// In logical units: the usual, with larger text, on a 4:3 projector, and with smaller text.
static const extent sizes[] = {{1280, 720}, {1024, 576}, {1280, 960}, {1706, 960}};

// About as wide as the program's fonts, so that the test does not depend on what is installed.
static float measure(text_ruler *ruler, font font, const char *text, size_t length) {
    (void)ruler;
    float characters = 0;
    for (size_t i = 0; i < length; i++) {
        characters += (text[i] & 0xc0) != 0x80;
    }
    return characters * font.size * (font.face >= FACE_MONO ? 0.6F : 0.5F);
}

static rect ink_of(const draw_item *text) {
    return (rect){text->rect.x + 0.5F, text->rect.y - text->font.size * 0.75F, text->rect.w - 1,
                  text->font.size * 0.9F};
}

static void check_words(const draw_list *list) {
    for (const draw_item *item = list->items; item < list->items + list->count; item++) {
        if (item->kind != DRAW_TEXT) {
            continue;
        }
        const char *text = draw_item_text(list, item);
        rect ink = ink_of(item);
        rect seen = rect_intersect(ink, item->clip);
        if (item->font.size < TEXT_SMALL || strstr(text, "…") || seen.w < ink.w - 0.1F ||
            seen.h < ink.h - 0.1F) {
            fail_msg("\"%s\" is small or cut at a width of %g", text, list->size.w);
        }
        for (const draw_item *other = list->items; other < item; other++) {
            if (other->kind == DRAW_TEXT && !rect_is_empty(rect_intersect(ink, ink_of(other)))) {
                fail_msg("\"%s\" overlaps \"%s\"", text, draw_item_text(list, other));
            }
        }
    }
}

static const draw_item *find_words(const draw_list *list, const char *words) {
    for (const draw_item *item = list->items; item < list->items + list->count; item++) {
        if (item->kind == DRAW_TEXT && strstr(draw_item_text(list, item), words)) {
            return item;
        }
    }
    fail_msg("\"%s\" is not shown at a width of %g", words, list->size.w);
    return NULL;
}

static void check_server_view(server_lab *lab, const char *headline) {
    server_scene scene = server_lab_scene(lab, LL_NEVER);
    text_ruler ruler = {measure};
    draw_list list = {0};
    for (size_t i = 0; i < LL_COUNT(sizes); i++) {
        draw_list_begin(&list, sizes[i], theme_dark.background);
        painter p = {.list = &list, .ruler = &ruler, .theme = &theme_dark, .pointer = NO_POINTER};
        paint_server(&p, (rect){MARGIN, 0, sizes[i].w - 2 * MARGIN, sizes[i].h - KEY_BAR_HEIGHT},
                     &scene, SERVER_PANEL_ALL);
        check_words(&list);
        find_words(&list, headline);
        find_words(&list, "modelled client");
    }
    draw_list_free(&list);
}

static void server_view_is_legible(void **state) {
    (void)state;
    static const char *const headlines[SERVER_HANDLER_COUNT] = {
        "40 ms of work takes 8.1 s", "Slices", "left the loop", "left the loop", "A stream"};
    server_lab *lab = server_lab_create();
    for (server_handler handler = 0; handler < SERVER_HANDLER_COUNT; handler++) {
        server_lab_set_handler(lab, handler);
        check_server_view(lab, headlines[handler]);
    }
    server_lab_try_pool(lab);
    check_server_view(lab, "A larger pool does nothing");
    server_lab_try_instances(lab);
    check_server_view(lab, "The mean improves");
    server_lab_set_instances(lab, SERVER_MOST_INSTANCES);
    server_lab_set_rate(lab, SERVER_MOST_RATE);
    check_server_view(lab, "16 instances");
    server_lab_destroy(lab);
}

static void node_panel_lights_the_phase_and_lists_its_queue(void **state) {
    (void)state;
    fixture *f = fixture_create(LL_CLOCK_VIRTUAL);
    fixture_post(f, "immediate a { work 300 } immediate @");
    ll_loop_turn(f->loop);
    ll_loop_turn(f->loop);
    live_scene scene = {.needs.lanes = ALL_LANES, .timeline.record = f->record};
    ll_loop_status(f->loop, &scene.status);
    text_ruler ruler = {measure};
    draw_list list = {0};
    for (size_t i = 0; i < LL_COUNT(sizes); i++) {
        draw_list_begin(&list, sizes[i], theme_dark.background);
        painter p = {.list = &list, .ruler = &ruler, .theme = &theme_dark, .pointer = NO_POINTER};
        paint_loop_panel(&p, (rect){0, 0, sizes[i].w * 0.59F, sizes[i].h * 0.45F}, &scene);
        check_words(&list);
        const draw_item *check = find_words(&list, "Check");
        assert_memory_equal(&check->color, &theme_dark.on_fill, sizeof(color));
        assert_memory_not_equal(&find_words(&list, "Poll")->color, &check->color, sizeof(color));
        assert_true(fabsf(find_words(&list, "@")->rect.y - check->rect.y) < 2);
        find_words(&list, "p99 297 ms");
    }
    draw_list_free(&list);
    fixture_destroy(f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(server_view_is_legible),
        cmocka_unit_test(node_panel_lights_the_phase_and_lists_its_queue),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
