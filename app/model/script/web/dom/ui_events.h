// The kinds of event that a user's input makes, and how to send them to a node.
#pragma once

#include "app/model/dom/transition.h"
#include "app/model/script/web/dom/bindings.h"

extern const bind_class mouse_event_class, pointer_event_class, wheel_event_class,
    keyboard_event_class, focus_event_class, input_event_class, submit_event_class;

enum { UI_VIEW, UI_DETAIL, UI_WHICH, UI_SHIFT, UI_CONTROL, UI_ALT, UI_META, UI_RELATED, UI_SLOTS };
enum {
    MOUSE_CLIENT_X = UI_SLOTS,
    MOUSE_CLIENT_Y,
    MOUSE_SCREEN_X,
    MOUSE_SCREEN_Y,
    MOUSE_MOVEMENT_X,
    MOUSE_MOVEMENT_Y,
    MOUSE_BUTTON,
    MOUSE_BUTTONS,
    MOUSE_SLOTS,
};
enum {
    POINTER_ID = MOUSE_SLOTS,
    POINTER_TYPE,
    POINTER_PRIMARY,
    POINTER_WIDTH,
    POINTER_HEIGHT,
    POINTER_PRESSURE
};
enum { WHEEL_X = MOUSE_SLOTS, WHEEL_Y, WHEEL_Z, WHEEL_MODE };
enum {
    KEY_KEY = UI_SLOTS,
    KEY_CODE,
    KEY_KEY_CODE,
    KEY_CHAR_CODE,
    KEY_LOCATION,
    KEY_REPEAT,
    KEY_COMPOSING
};
enum { EDIT_DATA = UI_SLOTS, EDIT_TYPE, EDIT_COMPOSING };
enum { SUBMIT_SUBMITTER };

enum { UI_ORDINARY = EVENT_BUBBLES | EVENT_CANCELABLE | EVENT_COMPOSED };

// The id that Chromium gives the mouse.
enum { MOUSE_POINTER_ID = 1 };

// As event_new(), with its view and the modifier keys.
event *new_ui_event(scope *s, const bind_class *kind, const char *type, unsigned flags);
// These return false if the event was canceled.
bool fire_at_target(scope *s, event_target *target, event *event);
bool fire_event(scope *s, dom_node *target, event *event);
bool fire_plain_event(scope *s, dom_node *target, const char *type, unsigned flags);
// Its context is a scope.
dom_transition_listener fire_css_event;
// The `changed` hook of nodes and of the window.
void handlers_note_if_never_fired(event_target *target, JSAtom type, bool handler);
