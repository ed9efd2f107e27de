// Real keys, as the events that Chromium fires for them. `code` and `keyCode` are a US keyboard's.
#include <utf8proc.h>

#include "app/model/script/web/dom/activation.h"

typedef struct {
    const char *key;
    physical_key physical;
    int character; // 0 if it types none
} key_info;

static key_info describe_key(const char *name) {
    key_info info = {.key = strcmp(name, "Space") == 0 ? " " : name};
    const char *key = info.key;
    info.physical = physical_key_of(key);
    int32_t character = 0;
    if (utf8proc_iterate((const uint8_t *)key, -1, &character) == (utf8proc_ssize_t)strlen(key)) {
        info.character = character;
    }
    info.character = strcmp(key, "Enter") == 0 ? '\r' : info.character;
    return info;
}

// Each event goes to whatever has the focus by then.
static bool fire_key(scope *s, const char *type, const key_info *info) {
    dom_document *document = dom_of(s)->document;
    dom_node *target = dom_focused(document) ? dom_focused(document) : dom_body(document);
    bool typing = strcmp(type, "keypress") == 0;
    int number = typing ? info->character : info->physical.key_code;
    event *made = new_ui_event(s, &keyboard_event_class, type, UI_ORDINARY);
    event_store(s, made, KEY_KEY, text_value(s, info->key));
    event_store(s, made, KEY_CODE, text_value(s, info->physical.code));
    event_store(s, made, KEY_KEY_CODE, number_value(number));
    event_store(s, made, UI_WHICH, number_value(number));
    event_store(s, made, KEY_CHAR_CODE, number_value(typing ? number : 0));
    return fire_event(s, target ? target : dom_root(document), made);
}

static bool fire_edit(scope *s, dom_node *field, bool before, const char *kind, const char *data) {
    event *made = new_ui_event(s, &input_event_class, before ? "beforeinput" : "input",
                               before ? UI_ORDINARY : EVENT_BUBBLES | EVENT_COMPOSED);
    event_store(s, made, UI_VIEW, JS_NULL);
    event_store(s, made, EDIT_TYPE, text_value(s, kind));
    event_store(s, made, EDIT_DATA, text_value(s, data));
    return fire_event(s, field, made);
}

static void edit(scope *s, dom_node *field, const char *key) {
    bool inserts = dom_edit_for_key(field, key) == DOM_EDIT_INSERT;
    const char *kind = inserts ? "insertText" : "deleteContentBackward";
    if (*key == '\n') {
        kind = "insertLineBreak";
    }
    const char *data = inserts && *key != '\n' ? key : NULL;
    if (!fire_edit(s, field, true, kind, data) || field != dom_focused(dom_of(s)->document)) {
        return;
    }
    if (!dom_of(s)->input.value_at_focus) {
        dom_of(s)->input.value_at_focus = ll_strdup(dom_value(field));
    }
    if (dom_type_key(field, key)) {
        fire_edit(s, field, false, kind, data);
    }
}

static dom_node *next_to_focus(dom_document *document, bool backwards) {
    dom_node *root = dom_root(document);
    dom_node *current = dom_focused(document);
    dom_node *before = NULL;
    bool passed = !current && !backwards;
    for (dom_node *at = root; at && !(backwards && at == current); at = dom_following(at, root)) {
        long index = 0;
        dom_integer_attribute(at, "tabindex", &index);
        if (dom_is_focusable(at) && index >= 0 && dom_bounding_rect(at).w > 0) {
            if (passed) {
                return at;
            }
            before = at;
        }
        passed |= at == current;
    }
    return backwards ? before : NULL;
}

static void press_enter(scope *s, dom_node *focused) {
    if (dom_has_tag(focused, "textarea")) {
        edit(s, focused, "\n");
    } else if (dom_is_text_field(focused)) {
        if (fire_edit(s, focused, true, "insertLineBreak", NULL)) {
            activation_commit_edit(s);
            activation_submit_from(s, focused);
        }
    } else if (dom_has_tag_among(focused, "a button") ||
               dom_input_is(focused, "button submit reset")) {
        activation_click(s, focused, CLICK_BY_KEY);
    }
}

static void act_on(scope *s, dom_node *focused, const key_info *info) {
    if (dom_edit_for_key(focused, info->key) != DOM_EDIT_NONE) {
        edit(s, focused, info->key);
    } else if (info->character == '\r') {
        press_enter(s, focused);
    } else if (info->character == ' ' && dom_has_tag_among(focused, "button input") &&
               !dom_is_text_field(focused)) {
        input_hold(&dom_of(s)->input.space_pressed, focused);
        dom_set_pressed(dom_of(s)->document, focused);
    }
}

static void press(scope *s, const key_info *info) {
    bool shortcut = dom_of(s)->input.modifiers & (MODIFIER_CONTROL | MODIFIER_META);
    if (!fire_key(s, "keydown", info) || shortcut ||
        (info->character && !fire_key(s, "keypress", info))) {
        return;
    }
    dom_node *focused = dom_focused(dom_of(s)->document);
    if (strcmp(info->key, "Tab") == 0) {
        page_force_layout(dom_of(s)->page);
        activation_focus(
            s, next_to_focus(dom_of(s)->document, dom_of(s)->input.modifiers & MODIFIER_SHIFT));
    } else if (focused) {
        wrap(s, focused);
        act_on(s, focused, info);
    }
}

// Space presses a button on its way up.
static void release(scope *s, const key_info *info) {
    bool proceeds = fire_key(s, "keyup", info);
    dom_node *button = info->character == ' ' ? dom_of(s)->input.space_pressed : NULL;
    if (button) {
        dom_set_pressed(dom_of(s)->document, NULL);
        if (proceeds && button == dom_focused(dom_of(s)->document)) {
            activation_click(s, button, CLICK_BY_KEY);
        }
        input_hold(&dom_of(s)->input.space_pressed, NULL);
    }
}

void keyboard_deliver(scope *s, const page_input *input) {
    key_info info = describe_key(input->key);
    if (input->parts & INPUT_PRESS) {
        press(s, &info);
    }
    if (input->parts & INPUT_RELEASE) {
        release(s, &info);
    }
    if (page_input_leaves_field(input)) {
        activation_focus(s, NULL);
    }
}
