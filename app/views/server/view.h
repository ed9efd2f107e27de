// The server view's place in a session: its row in the table of views, and its actions.
#pragma once

#include "app/session/view.h"

extern const view server_view;
extern const action_group server_actions;
