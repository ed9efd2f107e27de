// Text is readable on every ground it is put on, by WCAG 2's formula.
#include "loop/memory.h"
#include "render/draw/theme.h"
#include "tests/testing.h"

static double linear(uint8_t channel) {
    double value = channel / 255.0;
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

static double contrast(color a, color b) {
    double first = 0.2126 * linear(a.r) + 0.7152 * linear(a.g) + 0.0722 * linear(a.b) + 0.05;
    double second = 0.2126 * linear(b.r) + 0.7152 * linear(b.g) + 0.0722 * linear(b.b) + 0.05;
    return fmax(first, second) / fmin(first, second);
}

// Returns 1 for a failure, so that all of them are listed.
static int too_faint(const theme *theme, color ink, color ground) {
    if (contrast(ink, ground) >= 4.5) {
        return 0;
    }
    print_error("%s: #%02x%02x%02x on #%02x%02x%02x is %.2f:1\n", theme->name, ink.r, ink.g, ink.b,
                ground.r, ground.g, ground.b, contrast(ink, ground));
    return 1;
}

static int count_faint_pairs(const theme *theme) {
    const color grounds[] = {theme->background, theme->panel, theme->well, theme->control};
    int faint = 0;
    for (size_t i = 0; i < LL_COUNT(grounds); i++) {
        faint += too_faint(theme, theme->text, grounds[i]);
        faint += too_faint(theme, theme->muted, grounds[i]);
    }
    for (const hue_colors *hue = theme->hues; hue < theme->hues + HUE_COUNT; hue++) {
        for (size_t i = 0; i < LL_COUNT(grounds); i++) {
            faint += too_faint(theme, hue->ink, grounds[i]);
        }
        faint += too_faint(theme, hue->ink, hue->tint);
        faint += too_faint(theme, theme->text, hue->tint);
        faint += too_faint(theme, theme->on_fill, hue->fill);
    }
    return faint;
}

static void the_formula_gives_the_known_ratios(void **state) {
    (void)state;
    assert_near(contrast((color)RGB(0x000000), (color)RGB(0xffffff)), 21, 0.001);
    assert_near(contrast((color)RGB(0xffffff), (color)RGB(0x767676)), 4.54, 0.005);
}

static void both_themes_are_readable(void **state) {
    (void)state;
    assert_int_equal(count_faint_pairs(&theme_dark) + count_faint_pairs(&theme_light), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_formula_gives_the_known_ratios),
        cmocka_unit_test(both_themes_are_readable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
