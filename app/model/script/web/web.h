// What the DOM's bindings and the rest of the page's world know of each other.
#pragma once

#include "app/model/script/common/events.h"

// The global object, which ends the path of an event.
event_target *web_window(engine *engine);
// The class of the global object, for bind_define() on engine_global().
extern const bind_class web_window_class;
// What `document.hidden` is.
bool web_is_hidden(engine *engine);

// Asked about each global that does not exist, so that ids can be globals. It gives
// JS_UNINITIALIZED for a name that it does not know.
void web_set_named_globals(engine *engine,
                           JSValue (*find)(struct engine *engine, const char *name));

// Fires `error` with this message and a null error, and logs it unless that is canceled.
void web_report_message(engine *engine, const char *message);
