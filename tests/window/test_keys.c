// What no X server can send: macOS's Option key. layouts.sh presses the rest for real.
#include "app/window/keys.h"
#include "tests/testing.h"

static keystroke on_mac(SDL_Scancode place, SDL_Keycode code, uint16_t held, const char *text) {
    return keys_translate(&(SDL_Keysym){.scancode = place, .sym = code, .mod = held}, text, true);
}

static void assert_only_name(keystroke stroke, const char *name, bool is_for_field) {
    assert_int_equal(stroke.name_count, 1);
    assert_string_equal(stroke.names[0].text, name);
    assert_int_equal(stroke.is_for_field, is_for_field);
}

static void option_types_what_a_layout_has_no_key_for(void **state) {
    (void)state;
    assert_only_name(on_mac(SDL_SCANCODE_5, '5', KMOD_LALT, "["), "[", true); // German
    assert_only_name(on_mac(SDL_SCANCODE_6, '6', KMOD_RALT, "]"), "]", true);
    assert_only_name(on_mac(SDL_SCANCODE_L, 'l', KMOD_LALT, "@"), "@", true);
    keystroke french = on_mac(SDL_SCANCODE_5, '(', KMOD_LALT | KMOD_LSHIFT, "[");
    assert_int_equal(french.name_count, 2);
    assert_string_equal(french.names[1].text, "[");
}

static void option_is_otherwise_a_shortcut(void **state) {
    (void)state;
    assert_only_name(on_mac(SDL_SCANCODE_S, 's', KMOD_LALT, "ß"), "s", false);
    assert_only_name(on_mac(SDL_SCANCODE_4, '4', KMOD_LALT, "¢"), "4", false);
    assert_only_name(on_mac(SDL_SCANCODE_U, 'u', KMOD_LALT, ""), "u", false);
}

static void command_works_in_any_alphabet(void **state) {
    (void)state;
    assert_only_name(on_mac(SDL_SCANCODE_V, 'v', KMOD_LGUI, ""), "Ctrl+v", false);
    assert_only_name(on_mac(SDL_SCANCODE_V, 0x43c, KMOD_LGUI, ""), "Ctrl+v", false);
}

static void a_dead_key_does_nothing(void **state) {
    (void)state;
    assert_int_equal(on_mac(SDL_SCANCODE_EQUALS, '=', 0, "").name_count, 0);
    assert_int_equal(on_mac(SDL_SCANCODE_2, '2', KMOD_RALT, "").name_count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(option_types_what_a_layout_has_no_key_for),
        cmocka_unit_test(option_is_otherwise_a_shortcut),
        cmocka_unit_test(command_works_in_any_alphabet),
        cmocka_unit_test(a_dead_key_does_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
