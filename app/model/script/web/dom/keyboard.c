// Real keys, as the events that Chromium fires for them. `code` and `keyCode` are a US keyboard's.
#include <ctype.h>
#include <stdio.h>

#include "app/model/script/web/dom/activation.h"

typedef struct {
    const char *key;
    char code[32];
    int key_code;
    int character; // 0 if it types none
} key_facts;

static const struct {
    const char *name;
    const char *characters; // that it types, alone and with Shift
    int key_code;
} keys[] = {
    {"Backspace", "", 8},      {"Tab", "", 9},
    {"Enter", "", 13},         {"Escape", "", 27},
    {"Space", " ", 32},        {"PageUp", "", 33},
    {"PageDown", "", 34},      {"End", "", 35},
    {"Home", "", 36},          {"ArrowLeft", "", 37},
    {"ArrowUp", "", 38},       {"ArrowRight", "", 39},
    {"ArrowDown", "", 40},     {"Delete", "", 46},
    {"Digit0", "0)", 48},      {"Digit1", "1!", 49},
    {"Digit2", "2@", 50},      {"Digit3", "3#", 51},
    {"Digit4", "4$", 52},      {"Digit5", "5%", 53},
    {"Digit6", "6^", 54},      {"Digit7", "7&", 55},
    {"Digit8", "8*", 56},      {"Digit9", "9(", 57},
    {"Semicolon", ";:", 186},  {"Equal", "=+", 187},
    {"Comma", ",<", 188},      {"Minus", "-_", 189},
    {"Period", ".>", 190},     {"Slash", "/?", 191},
    {"Backquote", "`~", 192},  {"BracketLeft", "[{", 219},
    {"Backslash", "\\|", 220}, {"BracketRight", "]}", 221},
    {"Quote", "'\"", 222},
};

static key_facts facts_of(const char *name) {
    key_facts facts = {.key = strcmp(name, "Space") == 0 ? " " : name};
    const char *key = facts.key;
    bool single = key[0] && !key[1];
    if (single && isalpha((unsigned char)key[0])) {
        facts.key_code = toupper((unsigned char)key[0]);
        snprintf(facts.code, sizeof facts.code, "Key%c", facts.key_code);
    }
    for (size_t i = 0; i < LL_COUNT(keys); i++) {
        if (single ? strchr(keys[i].characters, key[0]) != NULL : strcmp(keys[i].name, key) == 0) {
            snprintf(facts.code, sizeof facts.code, "%s", keys[i].name);
            facts.key_code = keys[i].key_code;
        }
    }
    utf8_state state = UTF8_MALFORMED;
    size_t at = 0;
    if (key[0] && bind_utf8_step((const uint8_t *)key, strlen(key), &state) == strlen(key) &&
        state == UTF8_WHOLE) {
        facts.character = (int)strbuf_next(key, &at);
    }
    facts.character = strcmp(key, "Enter") == 0 ? '\r' : facts.character;
    return facts;
}

// Each event goes to whatever has the focus by then.
static bool fire_key(world *world, const char *type, const key_facts *facts) {
    dom_document *document = world->document;
    dom_node *target = dom_focused(document) ? dom_focused(document) : dom_body(document);
    bool typing = strcmp(type, "keypress") == 0;
    int number = typing ? facts->character : facts->key_code;
    event *made = ui_event_create(world, &keyboard_event_class, type, UI_ORDINARY);
    if (made) {
        ui_event_set(made, KEY_KEY, JS_NewString(world->js, facts->key));
        ui_event_set(made, KEY_CODE, JS_NewString(world->js, facts->code));
    }
    ui_event_set_number(made, KEY_KEY_CODE, number);
    ui_event_set_number(made, UI_WHICH, number);
    ui_event_set_number(made, KEY_CHAR_CODE, typing ? number : 0);
    return ui_event_fire(world, target ? target : dom_root(document), made);
}

static bool fire_edit(world *world, dom_node *field, bool before, const char *kind,
                      const char *data) {
    event *made = ui_event_create(world, &input_event_class, before ? "beforeinput" : "input",
                                  before ? UI_ORDINARY : EVENT_BUBBLES | EVENT_COMPOSED);
    if (made) {
        ui_event_set(made, UI_VIEW, JS_NULL);
        ui_event_set(made, EDIT_TYPE, JS_NewString(world->js, kind));
        ui_event_set(made, EDIT_DATA, string_or_null(world->js, data));
    }
    return ui_event_fire(world, field, made);
}

static void edit(world *world, dom_node *field, const char *key) {
    bool inserts = dom_edit_for_key(field, key) == DOM_EDIT_INSERT;
    const char *kind = *key == '\n' ? "insertLineBreak"
                       : inserts    ? "insertText"
                                    : "deleteContentBackward";
    const char *data = inserts && *key != '\n' ? key : NULL;
    if (!fire_edit(world, field, true, kind, data) || field != dom_focused(world->document)) {
        return;
    }
    if (!world->input.value_at_focus) {
        world->input.value_at_focus = ll_strdup(dom_value(field));
    }
    if (dom_type_key(field, key)) {
        fire_edit(world, field, false, kind, data);
    }
}

static dom_node *next_to_focus(dom_document *document, bool backwards) {
    dom_node *root = dom_root(document);
    dom_node *current = dom_focused(document);
    dom_node *before = NULL;
    bool passed = !current && !backwards;
    for (dom_node *at = root; at && !(backwards && at == current); at = dom_following(at, root)) {
        const char *order = dom_attribute(at, "tabindex");
        if (dom_is_focusable(at) && !(order && order[0] == '-') && dom_bounding_rect(at).w > 0) {
            if (passed) {
                return at;
            }
            before = at;
        }
        passed |= at == current;
    }
    return backwards ? before : NULL;
}

static void press_enter(world *world, dom_node *focused) {
    if (dom_has_tag(focused, "textarea")) {
        edit(world, focused, "\n");
    } else if (dom_is_text_field(focused)) {
        if (fire_edit(world, focused, true, "insertLineBreak", NULL)) {
            activation_commit_edit(world);
            activation_submit_from(world, focused);
        }
    } else if (dom_has_tag_among(focused, "a button") ||
               dom_input_is(focused, "button submit reset")) {
        activation_click(world, focused, CLICK_BY_KEY);
    }
}

static void act_on(world *world, dom_node *focused, const key_facts *facts) {
    if (dom_edit_for_key(focused, facts->key) != DOM_EDIT_NONE) {
        edit(world, focused, facts->key);
    } else if (facts->character == '\r') {
        press_enter(world, focused);
    } else if (facts->character == ' ' && dom_has_tag_among(focused, "button input") &&
               !dom_is_text_field(focused)) {
        input_hold(&world->input.space_pressed, focused);
        dom_set_pressed(world->document, focused);
    }
}

static void press(world *world, const key_facts *facts) {
    bool shortcut = world->input.modifiers & (MODIFIER_CONTROL | MODIFIER_META);
    if (!fire_key(world, "keydown", facts) || shortcut ||
        (facts->character && !fire_key(world, "keypress", facts))) {
        return;
    }
    dom_node *focused = dom_focused(world->document);
    if (strcmp(facts->key, "Tab") == 0) {
        page_force_layout(world->page);
        activation_focus(world,
                         next_to_focus(world->document, world->input.modifiers & MODIFIER_SHIFT));
    } else if (focused) {
        act_on(world, dom_retain(focused), facts);
        dom_release(focused);
    }
}

// Space presses a button on its way up.
static void release(world *world, const key_facts *facts) {
    bool proceeds = fire_key(world, "keyup", facts);
    dom_node *button = facts->character == ' ' ? world->input.space_pressed : NULL;
    if (button) {
        dom_set_pressed(world->document, NULL);
        if (proceeds && button == dom_focused(world->document)) {
            activation_click(world, button, CLICK_BY_KEY);
        }
        input_hold(&world->input.space_pressed, NULL);
    }
}

void keyboard_deliver(world *world, const page_input *input) {
    key_facts facts = facts_of(input->key);
    if (input->parts & INPUT_PRESS) {
        press(world, &facts);
    }
    if (input->parts & INPUT_RELEASE) {
        release(world, &facts);
    }
    if (page_input_leaves_field(input)) {
        activation_focus(world, NULL);
    }
}
