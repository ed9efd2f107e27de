// Setting text. These hold for Inter and JetBrains Mono, and for the usual system fonts too.
#include <fontconfig/fontconfig.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "loop/memory.h"
#include "render/backend/fonts.h"
#include "render/draw/utf8.h"
#include "tests/testing.h"

static const char *no_fonts_config;

static int set_up(void **state) {
    *state = fonts_create();
    return 0;
}

static int tear_down(void **state) {
    fonts_destroy(*state);
    return 0;
}

static float width_of(fonts *fonts, font_face face, const char *text) {
    text_ruler *ruler = fonts_ruler(fonts);
    return ruler->width(ruler, (font){face, 100}, text, strlen(text));
}

static const text_line *line_of(fonts *fonts, font_face face, const char *text) {
    return fonts_set_line(fonts, face, text, strlen(text));
}

// A copy of the first glyph's pixels.
static glyph *picture_of(fonts *fonts, font_face face, const char *text, float em) {
    const text_line *line = line_of(fonts, face, text);
    assert_true(line->glyph_count > 0);
    const glyph *drawn = fonts_glyph(fonts, line->runs[0].typeface, line->glyphs[0].id, em, 0);
    size_t bytes = sizeof *drawn + glyph_bytes(drawn);
    return memcpy(ll_alloc(1, bytes), drawn, bytes);
}

static void pairs_are_kerned(void **state) {
    float apart = width_of(*state, FACE_SANS, "A") + width_of(*state, FACE_SANS, "V");
    assert_in_range(width_of(*state, FACE_SANS, "AV"), apart - 20, apart - 2);
}

static void figures_keep_their_width(void **state) {
    for (font_face face = 0; face < FACE_COUNT; face++) {
        assert_near(width_of(*state, face, "111.7 ms"), width_of(*state, face, "480.0 ms"), 0);
    }
}

static void code_has_a_cell_for_every_character(void **state) {
    float cell = width_of(*state, FACE_MONO, "a");
    assert_in_range(cell, 55, 65);
    assert_near(width_of(*state, FACE_MONO, "=> === AV"), 9 * cell, 0.01);
    glyph *alone = picture_of(*state, FACE_MONO, "=", 20);
    fonts *fresh = fonts_create();
    glyph *in_arrow = picture_of(fresh, FACE_MONO, "=>", 20);
    assert_memory_equal(alone, in_arrow, sizeof *alone + glyph_bytes(alone));
    free(alone);
    free(in_arrow);
    fonts_destroy(fresh);
}

static void vietnamese_is_the_same_composed_or_not(void **state) {
    const char *pairs[][2] = {{"\u1ec7", "e\u0323\u0302"}, {"\u1eaa", "A\u0302\u0303"}};
    for (size_t i = 0; i < LL_COUNT(pairs); i++) {
        assert_near(width_of(*state, FACE_SANS, pairs[i][0]),
                    width_of(*state, FACE_SANS, pairs[i][1]), 0.01);
        glyph *composed = picture_of(*state, FACE_SANS, pairs[i][0], 30);
        glyph *decomposed = picture_of(*state, FACE_SANS, pairs[i][1], 30);
        assert_memory_equal(composed, decomposed, sizeof *composed + glyph_bytes(composed));
        free(composed);
        free(decomposed);
    }
}

static void letters_stand_on_the_baseline(void **state) {
    const char *letters[] = {"H", "\u1eaa", "E\u0302\u0301"};
    for (font_face face = 0; face < FACE_COUNT; face++) {
        for (size_t i = 0; i < LL_COUNT(letters); i++) {
            glyph *letter = picture_of(*state, face, letters[i], 40);
            assert_int_equal(letter->y + letter->height, 0);
            assert_in_range(letter->height, 26, 48);
            assert_in_range(letter->x + 2, 0, 8);
            free(letter);
        }
    }
}

static void assert_graphemes(const char *text, const char *expected) {
    char joined[128] = "";
    size_t length = 0;
    for (const char *end = text + strlen(text); text < end; joined[length++] = '|') {
        for (const char *next = text + utf8_grapheme_length(text, (size_t)(end - text));
             text < next;) {
            length +=
                (size_t)FcUcs4ToUtf8(utf8_next_printable(&text, next), (FcChar8 *)joined + length);
        }
    }
    assert_string_equal(joined, expected);
}

static void graphemes_are_clean(void **state) {
    assert_graphemes("a\tb\r\n", "a| |b|  |");
    assert_graphemes("\x01\x7f\xff", "\ufffd|\ufffd|\ufffd|");
    assert_graphemes("\xed\xa0\x80\xef\xbf\xbf",
                     "\ufffd|\ufffd|\ufffd|\ufffd|"); // a surrogate, and U+FFFF
    assert_graphemes("\xe1\xbb", "\ufffd|\ufffd|");
    assert_graphemes("\U0001f469\u200d\U0001f4bb!", "\U0001f469\u200d\U0001f4bb|!|");
    assert_graphemes("\U0001f1fb\U0001f1f3\U0001f1fb", "\U0001f1fb\U0001f1f3|\U0001f1fb|");
    assert_near(width_of(*state, FACE_MONO, "\ufeffx\u200by\u200f"),
                width_of(*state, FACE_MONO, "xy"), 0.01);
}

// Skips the test if no font has the text's first character.
static void need_font_for(fonts *fonts, const char *text) {
    if (line_of(fonts, FACE_SANS, text)->glyphs[0].id == 0) {
        printf("left out: no font has %s\n", text);
        skip();
    }
}

// `expected` has the characters as they stand from left to right, with capitals for Hebrew letters.
static void assert_order(fonts *fonts, font_face face, const char *text, const char *expected) {
    enum { ALEF = 0x5d0 };
    const text_line *line = line_of(fonts, face, text);
    char seen[64] = "";
    for (size_t i = 0; i < line->glyph_count; i++) {
        uint32_t code = line->codes[line->glyphs[i].start];
        seen[i] = (char)(code >= ALEF ? code - ALEF + 'A' : code);
        assert_true(i == 0 || line->glyphs[i].x > line->glyphs[i - 1].x);
    }
    assert_string_equal(seen, expected);
}

#define ABC "\u05d0\u05d1\u05d2"
#define DEF "\u05d3\u05d4\u05d5"

static void directions_mix(void **state) {
    need_font_for(*state, ABC);
    assert_order(*state, FACE_SANS, ABC " " DEF ".", ".FED CBA");
    assert_order(*state, FACE_SANS, "go " ABC " 12.5 " DEF " now", "go FED 12.5 CBA now");
    assert_order(*state, FACE_SANS, ABC " f(x) " DEF, "FED f(x) CBA");
    assert_order(*state, FACE_SANS, "\u200fgo " ABC, "CBA go");
    assert_order(*state, FACE_MONO, "// " ABC, "// CBA");
    uint32_t opening = line_of(*state, FACE_SANS, "(")->glyphs[0].id;
    assert_int_equal(line_of(*state, FACE_SANS, "(" ABC ")")->glyphs[0].id, opening);
}

static void arabic_letters_join(void **state) {
    need_font_for(*state, "\u0628");
    uint32_t alone = line_of(*state, FACE_SANS, "\u0628")->glyphs[0].id;
    float apart = 3 * width_of(*state, FACE_SANS, "\u0628");
    assert_true(width_of(*state, FACE_SANS, "\u0628\u0628\u0628") < 0.7F * apart);
    const text_line *line = line_of(*state, FACE_SANS, "\u0628\u0628\u0628");
    for (size_t i = 0; i < line->glyph_count; i++) {
        assert_int_not_equal(line->glyphs[i].id, alone);
    }
}

static void a_hindi_vowel_goes_before_its_consonant(void **state) {
    need_font_for(*state, "\u0915");
    uint32_t consonant = line_of(*state, FACE_SANS, "\u0915")->glyphs[0].id;
    const text_line *line = line_of(*state, FACE_SANS, "\u0915\u093f");
    assert_int_equal(line->glyph_count, 2);
    assert_int_equal(line->glyphs[1].id, consonant);
}

static void thai_marks_take_no_room(void **state) {
    need_font_for(*state, "\u0e17");
    assert_near(width_of(*state, FACE_SANS, "\u0e17\u0e35\u0e48"),
                width_of(*state, FACE_SANS, "\u0e17"), 0.01);
}

// A word joiner at its end, which takes no room, makes HarfBuzz shape the text whole.
static void ascii_is_set_as_harfbuzz_would(void **state) {
    uint64_t seed = 3;
    for (int round = 0; round < 400; round++) {
        char text[16] = "";
        size_t length = 1 + random_below(&seed, 10);
        for (size_t i = 0; i < length; i++) {
            text[i] = (char)(i == 0 ? 'A' + random_below(&seed, 26)
                                    : ':' + random_below(&seed, '~' - ':'));
        }
        font_face face = random_below(&seed, FACE_COUNT);
        float by_pairs = width_of(*state, face, text);
        memcpy(text + length, "\u2060", sizeof "\u2060");
        assert_near(width_of(*state, face, text), by_pairs, 0.05);
    }
}

static void any_bytes_can_be_set(void **state) {
    uint64_t seed = 1;
    for (int round = 0; round < 200; round++) {
        size_t length = 1 + random_below(&seed, 12);
        char *text = ll_alloc(length, 1);
        for (size_t i = 0; i < length; i++) {
            text[i] = (char)random_below(&seed, 256);
        }
        const text_line *line =
            fonts_set_line(*state, random_below(&seed, FACE_COUNT), text, length);
        for (size_t i = 0; i < line->run_count; i++) {
            const text_run *run = &line->runs[i];
            for (uint32_t at = run->first_glyph; at < run->end_glyph; at++) {
                assert_in_range(
                    fonts_glyph(*state, run->typeface, line->glyphs[at].id, 16, 1)->width, 0, 64);
            }
        }
        assert_true(line->width >= 0 && line->width <= 3 * (float)length);
        free(text);
    }
}

static void a_full_cache_changes_nothing(void **state) {
    float before = width_of(*state, FACE_MONO, "await");
    for (FcChar32 code = 0x4e00; code < 0x4e00 + 13000; code++) {
        FcChar8 text[FC_UTF8_MAX_LEN + 1] = {0};
        FcUcs4ToUtf8(code, text);
        width_of(*state, FACE_MONO, (const char *)text);
    }
    assert_near(width_of(*state, FACE_MONO, "await"), before, 0);
}

static void *measure_afresh(void *result) {
    for (int i = 0; i < 5; i++) {
        fonts *fonts = fonts_create();
        *(float *)result = width_of(fonts, FACE_SANS_BOLD, "Two threads \u21d2 one width");
        fonts_destroy(fonts);
    }
    return NULL;
}

static void threads_open_fonts_at_once(void **state) {
    (void)state;
    float widths[2];
    pthread_t other;
    assert_int_equal(pthread_create(&other, NULL, measure_afresh, &widths[0]), 0);
    measure_afresh(&widths[1]);
    pthread_join(other, NULL);
    assert_true(widths[0] > 0);
    assert_near(widths[0], widths[1], 0);
}

static void no_font_at_all_is_reported(void **state) {
    assert_null(fonts_check(*state));
    setenv("FONTCONFIG_FILE", no_fonts_config, 1);
    fonts *none = fonts_create();
    assert_non_null(strstr(fonts_check(none), "no font"));
    assert_true(width_of(none, FACE_SANS, "abc") > 0);
    fonts_destroy(none);
    unsetenv("FONTCONFIG_FILE");
}

int main(int argc, char **argv) {
    no_fonts_config = argv[argc - 1];
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pairs_are_kerned),
        cmocka_unit_test(figures_keep_their_width),
        cmocka_unit_test(code_has_a_cell_for_every_character),
        cmocka_unit_test(vietnamese_is_the_same_composed_or_not),
        cmocka_unit_test(letters_stand_on_the_baseline),
        cmocka_unit_test(graphemes_are_clean),
        cmocka_unit_test(directions_mix),
        cmocka_unit_test(arabic_letters_join),
        cmocka_unit_test(a_hindi_vowel_goes_before_its_consonant),
        cmocka_unit_test(thai_marks_take_no_room),
        cmocka_unit_test(ascii_is_set_as_harfbuzz_would),
        cmocka_unit_test(any_bytes_can_be_set),
        cmocka_unit_test(a_full_cache_changes_nothing),
        cmocka_unit_test(threads_open_fonts_at_once),
        cmocka_unit_test(no_font_at_all_is_reported),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
