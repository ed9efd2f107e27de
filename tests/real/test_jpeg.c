// JPEG, as pictures come from a browser and go into a handout.
#include <stdlib.h>

#include "render/draw/jpeg.h"
#include "tests/testing.h"

enum { WIDTH = 96, HEIGHT = 64 };

// Red on the left, and blue on the right. The caller frees.
static char *make_jpeg(size_t *length) {
    bitmap *picture = bitmap_create(WIDTH, HEIGHT);
    for (size_t i = 0; i < (size_t)WIDTH * HEIGHT; i++) {
        picture->pixels[i] = i % WIDTH < WIDTH / 2 ? 0xffff0000 : 0xff0000ff;
    }
    char *bytes = NULL;
    FILE *memory = open_memstream(&bytes, length);
    jpeg_write(memory, picture, 90);
    fclose(memory);
    bitmap_release(picture);
    return bytes;
}

static void keeps_colours_and_shrinks_on_request(void **state) {
    (void)state;
    size_t length = 0;
    char *bytes = make_jpeg(&length);
    static const int heights[][2] = {{0, HEIGHT}, {33, HEIGHT}, {32, 32}, {1, 8}};
    for (size_t i = 0; i < 4; i++) {
        bitmap *picture = jpeg_decode(bytes, length, heights[i][0]);
        assert_int_equal(picture->height, heights[i][1]);
        assert_int_equal(picture->pixels[0] & 0xfff0f0f0, 0xfff00000);
        assert_int_equal(picture->pixels[picture->width - 1] & 0xfff0f0f0, 0xff0000f0);
        bitmap_release(picture);
    }
    free(bytes);
}

static void refuses_what_is_cut_and_survives_damage(void **state) {
    (void)state;
    size_t length = 0;
    char *bytes = make_jpeg(&length);
    for (size_t kept = 0; kept + 4 < length; kept++) {
        assert_null(jpeg_decode(bytes, kept, 0));
    }
    uint64_t seed = 1;
    for (int round = 0; round < 2000; round++) {
        char *byte = &bytes[random_below(&seed, length)];
        char sound = *byte;
        *byte = (char)random_below(&seed, 256);
        bitmap_release(jpeg_decode(bytes, length, 0));
        *byte = sound;
    }
    free(bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keeps_colours_and_shrinks_on_request),
        cmocka_unit_test(refuses_what_is_cut_and_survives_damage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
