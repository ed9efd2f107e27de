// Pixels: against geometry, and repainted in pieces against painted whole.
#include <stdlib.h>

#include "loop/memory.h"
#include "render/backend/canvas.h"
#include "tests/testing.h"

static const color white = RGB(0xffffff);

typedef struct {
    fonts *fonts;
    canvas *canvas;
    draw_list list;
    canvas_frame frame;
} fixture;

static int set_up(void **state) {
    fixture *f = *state = ll_alloc(1, sizeof *f);
    f->fonts = fonts_create();
    f->canvas = canvas_create(f->fonts);
    return 0;
}

static int tear_down(void **state) {
    fixture *f = *state;
    draw_list_free(&f->list);
    canvas_destroy(f->canvas);
    fonts_destroy(f->fonts);
    free(f);
    return 0;
}

// 100 units square, and transparent.
static draw_list *begin(fixture *f) {
    draw_list_begin(&f->list, (extent){100, 100}, (color){0});
    return &f->list;
}

static uint32_t pixel(const fixture *f, int x, int y) {
    return f->frame.pixels[y * f->frame.size.width + x];
}

typedef struct {
    double area; // in pixels
    double x, y; // of its centre of mass
    int partly_covered;
} ink;

static ink draw(fixture *f, int side) {
    f->frame = canvas_draw(f->canvas, &f->list, (pixel_size){side, side});
    ink sum = {0};
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++) {
            double alpha = (pixel(f, x, y) >> 24) / 255.0;
            sum = (ink){sum.area + alpha, sum.x + alpha * (x + 0.5), sum.y + alpha * (y + 0.5),
                        sum.partly_covered + (alpha > 0 && alpha < 1)};
        }
    }
    return (ink){sum.area, sum.x / fmax(sum.area, 1), sum.y / fmax(sum.area, 1),
                 sum.partly_covered};
}

static void shapes_cover_their_area(void **state) {
    fixture *f = *state;
    draw_box(begin(f), (rect){10, 10, 60, 60}, 999, white);
    assert_near(draw(f, 100).area, M_PI * 30 * 30, 3);
    draw_outline(begin(f), (rect){10, 10, 60, 60}, 30, 4, white);
    assert_near(draw(f, 100).area, M_PI * (30 * 30 - 26 * 26), 3);
    draw_box(begin(f), (rect){20, 40, 60, 20}, 0, white)->angle = 0.6F;
    assert_near(draw(f, 200).area, 120 * 40, 5);
    assert_int_equal(pixel(f, 140, 128), 0xffffffff); // clockwise: its right end has dropped
    draw_line(begin(f), (point){10, 10}, (point){70, 90}, 4, white);
    assert_near(draw(f, 100).area, 100 * 4 + M_PI * 2 * 2, 3);
}

static void a_layout_is_crisp_at_any_scale(void **state) {
    fixture *f = *state;
    for (int side = 75; side < 300; side += 13) {
        draw_box(begin(f), (rect){11, 7.3F, 31, 20}, 0, white);
        draw_outline(&f->list, (rect){51, 7, 33, 21}, 0, 1.5F, white);
        draw_clip(&f->list, (rect){0, 50, 100, 21});
        draw_line(&f->list, (point){33.3F, 0}, (point){33.3F, 100}, 1, white);
        assert_int_equal(draw(f, side).partly_covered, 0);
    }
}

static void a_sliding_box_moves_by_parts_of_a_pixel(void **state) {
    fixture *f = *state;
    for (int step = 1; step < 10; step++) {
        float x = 20 + (float)step / 10;
        draw_box(begin(f), (rect){x, 10, 20, 20}, 4, white);
        assert_near(draw(f, 150).x, (x + 10) * 1.5, 0.02);
    }
}

static void slivers_stay_visible(void **state) {
    fixture *f = *state;
    draw_box(begin(f), (rect){20.4F, 10, 0.001F, 20}, 0, white);
    assert_near(draw(f, 100).area, 20, 0.2);
    draw_box(begin(f), (rect){20, 10.4F, 20, 0.001F}, 0, white);
    assert_near(draw(f, 100).area, 20, 0.2);
}

static void colours_blend_premultiplied(void **state) {
    fixture *f = *state;
    draw_box(begin(f), (rect){0, 0, 50, 100}, 0, (color)RGB(0x0000ff));
    draw_box(&f->list, (rect){0, 0, 100, 100}, 0, (color){0xff, 0, 0, 0x80});
    draw(f, 100);
    assert_int_equal(pixel(f, 10, 10), 0xff80007f);
    assert_int_equal(pixel(f, 90, 10), 0x80800000);
}

static void huge_shapes_are_clipped(void **state) {
    fixture *f = *state;
    draw_clip(begin(f), (rect){10, 10, 30, 30});
    draw_box(&f->list, (rect){-1e30F, -1e30F, 2e30F, 2e30F}, 8, white);
    assert_near(draw(f, 100).area, 900, 0);
    draw_box(begin(f), (rect){60, 0, 1e20F, 10}, 0, white);
    draw_box(&f->list, (rect){1e20F, 50, 10, 10}, 0, white);
    assert_near(draw(f, 100).area, 400, 0);
}

static void turned_text_has_the_same_ink(void **state) {
    fixture *f = *state;
    draw_item *text =
        draw_text(begin(f), (point){50, 50}, 40, (font){FACE_MONO, 20}, white, "HEH", 3);
    ink upright = draw(f, 100);
    assert_in_range(upright.area, 100, 400);
    text->angle = (float)M_PI / 2;
    ink turned = draw(f, 100);
    assert_near(turned.area, upright.area, upright.area / 50);
    assert_near(turned.y, upright.x, 0.3);
    assert_near(turned.x, 100 - upright.y, 0.3);
}

static void polygons_cover_their_area(void **state) {
    fixture *f = *state;
    const point triangle[] = {{0.5F, 0}, {1, 1}, {0, 1}};
    draw_item *item = draw_polygon(begin(f), (rect){20, 20, 60, 60}, triangle, 3, white);
    ink upright = draw(f, 100);
    assert_near(upright.area, 60 * 60 / 2.0, 0.5);
    assert_near(upright.y, 60, 0.05);
    item->angle = (float)M_PI / 2;
    assert_near(draw(f, 100).x, 40, 0.05);
    const point frame[] = {{0, 0},       {1, 0},       {1, 1},       {0, 1},       {0, 0},
                           {0.2F, 0.2F}, {0.2F, 0.8F}, {0.8F, 0.8F}, {0.8F, 0.2F}, {0.2F, 0.2F}};
    draw_polygon(begin(f), (rect){10, 10, 50, 50}, frame, LL_COUNT(frame), white);
    ink hollow = draw(f, 100);
    assert_near(hollow.area, 50 * 50 - 30 * 30, 0);
    assert_int_equal(hollow.partly_covered, 0);
}

static bitmap *noise(int width, int height, uint64_t seed) {
    bitmap *made = bitmap_create(width, height);
    for (int i = 0; i < width * height; i++) {
        made->pixels[i] = 0xff000000 | (uint32_t)random_below(&seed, 1 << 24);
    }
    return made;
}

static void a_bitmap_of_its_own_size_is_copied(void **state) {
    fixture *f = *state;
    bitmap *source = noise(60, 45, 1);
    draw_clip(begin(f), (rect){0, 0, 100, 30});
    draw_bitmap(&f->list, (rect){-2.1F, 10.2F, 40, 30}, source);
    bitmap_release(source); // the list keeps it
    assert_near(draw(f, 150).area, 57 * 30, 0);
    for (int y = 0; y < 30; y++) {
        assert_memory_equal(&f->frame.pixels[(15 + y) * 150], &source->pixels[y * 60 + 3],
                            57 * sizeof(uint32_t));
    }
}

static void a_scaled_bitmap_is_filtered(void **state) {
    fixture *f = *state;
    bitmap *stripes = bitmap_create(1000, 1000);
    for (int i = 0; i < 1000 * 1000; i++) {
        stripes->pixels[i] = (i + i / 1000) % 2 ? 0xffffffff : 0xff000000;
    }
    draw_bitmap(begin(f), (rect){0, 0, 100, 100}, stripes);
    for (int side = 7; side < 300; side += 41) {
        assert_near(draw(f, side).area, side * side, 0);
        for (int i = 0; i < side * side; i++) {
            assert_in_range(f->frame.pixels[i] & 0xff, 0x78, 0x88);
        }
    }
    bitmap_release(stripes);
    bitmap *pair = bitmap_create(2, 1);
    pair->pixels[1] = 0xffffffff;
    draw_bitmap(begin(f), (rect){0, 0, 100, 100}, pair);
    bitmap_release(pair);
    draw(f, 100);
    for (int x = 0; x < 100; x++) {
        assert_near(pixel(f, x, 50) >> 24, 255 * clamp(((float)x - 24.5F) / 50, 0, 1), 1.5);
    }
}

static float random_length(uint64_t *seed, size_t most) {
    static const float odd[] = {0, -5, 1e-9F, 1e9F, -1e9F, 3e37F, INFINITY, NAN};
    float length = (float)random_below(seed, most * 4) / 4;
    return random_below(seed, 40) ? length : odd[random_below(seed, LL_COUNT(odd))];
}

static void add_random_item(draw_list *list, uint64_t seed) {
    float n[8];
    for (size_t i = 0; i < LL_COUNT(n); i++) {
        n[i] = random_length(&seed, i < 2 ? 110 : 40);
    }
    rect area = {n[0] - 10, n[1] - 10, n[2], n[3]};
    color paint = {(uint8_t)(seed * 7), (uint8_t)(seed * 13), 99, seed % 3 ? 0xff : 0x70};
    list->clip = seed % 5 ? (rect){0, 0, 100, 100} : (rect){n[6], n[7], 50, 50};
    draw_item *item = NULL;
    switch (random_below(&seed, 6)) {
    case 0:
        item = draw_box(list, area, n[4] / 4, paint);
        break;
    case 1:
        item = draw_outline(list, area, n[4] / 4, n[5] / 8, paint);
        break;
    case 4: {
        const point corners[] = {{n[4] / 40, 0}, {1, n[5] / 40}, {n[6] / 40, 1}, {0, n[7] / 40}};
        item = draw_polygon(list, area, corners, LL_COUNT(corners), paint);
        break;
    }
    case 3: {
        bitmap *source = noise(1 + (int)random_below(&seed, 60), 1 + (int)(seed % 9), seed);
        item = draw_bitmap(list, area, source);
        bitmap_release(source);
        break;
    }
    case 2:
        item = draw_line(list, (point){n[0], n[1]}, (point){n[2], seed % 2 ? n[1] : n[3]}, n[5] / 8,
                         paint);
        break;
    default:
        item =
            draw_text(list, (point){n[0], n[1]}, n[2], (font){seed % FACE_COUNT, fminf(n[3], 12)},
                      paint, seed % 2 ? "jump" : "Wa 1", 4);
    }
    if (item && random_below(&seed, 4) == 0) {
        item->angle = n[7];
    }
}

static void upload_changes(const canvas_frame *frame, uint32_t *screen) {
    for (size_t i = 0; i < frame->changed_count; i++) {
        pixel_rect area = frame->changed[i];
        for (int y = area.top; y < area.bottom; y++) {
            int start = y * frame->size.width + area.left;
            memcpy(screen + start, frame->pixels + start, (size_t)(area.right - area.left) * 4);
        }
    }
}

static void uploading_the_changes_equals_a_full_redraw(void **state) {
    enum { ITEMS = 24, SIDE = 333 };
    fixture *f = *state;
    uint64_t seed = 7;
    uint64_t items[ITEMS] = {0};
    uint32_t *screen = ll_alloc((size_t)SIDE * SIDE, sizeof *screen);
    for (int round = 0; round < 600; round++) {
        size_t changed = random_below(&seed, ITEMS);
        size_t other = random_below(&seed, ITEMS);
        uint64_t replaced = items[changed];
        items[changed] = round % 4 ? random_below(&seed, 1U << 30) : items[other];
        items[other] = round % 4 ? items[other] : replaced; // only their order changes
        begin(f)->background.a = round / 100 % 2 ? 0xff : 0;
        for (size_t i = 0; i < ITEMS; i++) {
            add_random_item(&f->list, items[i]);
        }
        pixel_size size = {SIDE - round / 150 * 37, SIDE};
        canvas_frame frame = canvas_draw(f->canvas, &f->list, size);
        upload_changes(&frame, screen);
        canvas *fresh = canvas_create(f->fonts);
        const uint32_t *whole = canvas_draw(fresh, &f->list, size).pixels;
        assert_int_equal(memcmp(screen, whole, (size_t)size.width * SIDE * sizeof *screen), 0);
        canvas_destroy(fresh);
    }
    free(screen);
}

static void only_what_changed_is_reported(void **state) {
    fixture *f = *state;
    draw_box(begin(f), (rect){0, 0, 100, 100}, 5, (color)RGB(0x202020));
    draw_item *dot = draw_box(&f->list, (rect){50, 50, 1, 1}, 0, white);
    draw(f, 1000);
    draw(f, 1000);
    assert_int_equal(f->frame.changed_count, 0);
    dot->rect.x += 0.5F;
    draw(f, 1000);
    assert_int_equal(f->frame.changed_count, 1);
    pixel_rect area = f->frame.changed[0];
    assert_in_range((area.right - area.left) * (area.bottom - area.top), 150, 10000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_cover_their_area),
        cmocka_unit_test(a_layout_is_crisp_at_any_scale),
        cmocka_unit_test(a_sliding_box_moves_by_parts_of_a_pixel),
        cmocka_unit_test(slivers_stay_visible),
        cmocka_unit_test(colours_blend_premultiplied),
        cmocka_unit_test(huge_shapes_are_clipped),
        cmocka_unit_test(turned_text_has_the_same_ink),
        cmocka_unit_test(polygons_cover_their_area),
        cmocka_unit_test(a_bitmap_of_its_own_size_is_copied),
        cmocka_unit_test(a_scaled_bitmap_is_filtered),
        cmocka_unit_test(uploading_the_changes_equals_a_full_redraw),
        cmocka_unit_test(only_what_changed_is_reported),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
