// PNG and SVG files, written at once and in the background.
#include <png.h>
#include <stdlib.h>

#include "app/export/image.h"
#include "app/export/screenshot.h"
#include "loop/memory.h"
#include "tests/export/folder.h"

static const pixel_size size = {200, 100};

// The left half is half-transparent orange.
static draw_list picture(color background, const char *text) {
    draw_list list = {0};
    draw_list_begin(&list, (extent){100, 50}, background);
    draw_box(&list, (rect){0, 0, 50, 50}, 0, (color){0xff, 0x80, 0, 0x80});
    draw_text(&list, (point){2, 40}, 96, (font){FACE_MONO, 5}, (color)RGB(0), text, strlen(text));
    return list;
}

static char *save(const char *path, color background, const char *text) {
    fonts *fonts = fonts_create();
    draw_list list = picture(background, text);
    char *error = image_save(path, &list, size, fonts);
    draw_list_free(&list);
    fonts_destroy(fonts);
    return error;
}

// As 0xRRGGBBAA.
static uint32_t top_pixel(const char *path, size_t x) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&image, path));
    assert_int_equal(image.width, size.width);
    assert_int_equal(image.height, size.height);
    image.format = PNG_FORMAT_RGBA;
    uint8_t *bytes = ll_alloc(PNG_IMAGE_SIZE(image), 1);
    assert_true(png_image_finish_read(&image, NULL, bytes, 0, NULL));
    uint32_t pixel = png_get_uint_32(bytes + x * 4);
    free(bytes);
    return pixel;
}

static void a_png_has_the_lists_colours(void **state) {
    (void)state;
    assert_succeeds(save("opaque.PNG", (color)RGB(0x0000ff), ""));
    assert_int_equal(top_pixel("opaque.PNG", 99), 0x80407fff);
    assert_int_equal(top_pixel("opaque.PNG", 100), 0x0000ffff);
    assert_succeeds(save("clear.png", (color){0}, ""));
    assert_int_equal(top_pixel("clear.png", 99), 0xff800080);
    assert_int_equal(top_pixel("clear.png", 100), 0);
}

// What is left of the first text element without its tags.
static void assert_svg_text(const char *path, const char *expected) {
    char *svg = read_bytes(path, NULL);
    char *out = svg;
    bool in_tag = false;
    const char *end = strstr(svg, "</text>");
    for (const char *at = strstr(svg, "<text"); at < end; at++) {
        in_tag = in_tag || *at == '<';
        if (!in_tag) {
            *out++ = *at;
        }
        in_tag = in_tag && *at != '>';
    }
    *out = '\0';
    assert_string_equal(svg, expected);
    free(svg);
}

static void text_stays_text_in_svg(void **state) {
    (void)state;
    assert_succeeds(save("a.Svg", (color){0}, "</text><script>&\"  \x01\xff\xef\xbf\xbe"));
    assert_svg_text("a.Svg", "&#60;/text&#62;&#60;script&#62;&#38;&#34;  \ufffd\ufffd\ufffd");
}

static void names_and_sizes_are_checked(void **state) {
    (void)state;
    assert_fails(image_check("a.jpg", size), ".png or .svg");
    assert_fails(image_check("a.png", (pixel_size){8193, 10}), "8193x10");
    assert_fails(image_check("a.png", (pixel_size){10, 0}), "10x0");
    assert_fails(image_check("missing/%d.png", size), "missing/1.png");
    assert_succeeds(image_check("%03d.svg", (pixel_size){7680, 4320}));
    assert_int_equal(folder_count_files(), 0);
}

static bool shoot(saver *saver, const char *path) {
    draw_list list = picture((color)RGB(0x0000ff), "shot");
    bool taken = screenshot_take(saver, path, &list, size);
    draw_list_free(&list);
    return taken;
}

static void screenshots_never_overwrite(void **state) {
    (void)state;
    write_text("looplab-002.png", "mine");
    saver *saver = saver_create();
    assert_true(shoot(saver, NULL) && shoot(saver, NULL) && shoot(saver, "missing/a.png"));
    const char *expected[] = {"looplab-001.png", "looplab-003.png"};
    saver_result result;
    for (size_t i = 0; i < LL_COUNT(expected); i++) {
        assert_true(saver_wait(saver, &result));
        assert_succeeds(result.error);
        assert_string_equal(result.path, expected[i]);
        assert_int_equal(top_pixel(result.path, 100), 0x0000ffff);
        free(result.path);
    }
    assert_true(saver_wait(saver, &result));
    assert_fails(result.error, "missing/a.png");
    assert_false(saver_poll(saver, &result));
    saver_destroy(saver);
    assert_file_holds("looplab-002.png", "mine");
}

static void a_held_key_is_bounded_and_its_shots_finish_at_exit(void **state) {
    (void)state;
    saver *saver = saver_create();
    size_t taken = 0;
    for (int i = 0; i < 100; i++) {
        taken += shoot(saver, NULL);
    }
    saver_destroy(saver);
    assert_int_equal(taken, SAVER_MOST_JOBS);
    assert_int_equal(folder_count_files(), SAVER_MOST_JOBS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(a_png_has_the_lists_colours),
        FOLDER_TEST(text_stays_text_in_svg),
        FOLDER_TEST(names_and_sizes_are_checked),
        FOLDER_TEST(screenshots_never_overwrite),
        FOLDER_TEST(a_held_key_is_bounded_and_its_shots_finish_at_exit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
