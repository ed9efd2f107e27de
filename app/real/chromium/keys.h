// Keys and modifiers, as the DevTools protocol wants them.
#pragma once

#include <jansson.h>

#include "app/base/input.h"

// The parameters of Input.dispatchKeyEvent. `code` and `keyCode` are those of a US keyboard.
json_t *keys_event(const page_input *input, bool is_down);
int keys_modifiers(unsigned modifiers);
