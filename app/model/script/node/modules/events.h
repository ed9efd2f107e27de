// EventEmitter, as the other modules use it. Each call goes through the object's own method, which
// a subclass or a script may have replaced.
#pragma once

#include "app/model/script/node/modules/modules.h"

extern const bind_class emitter_class;

// The constructor's part.
void emitter_init(scope *s, JSValueConst emitter, JSValueConst options);
// In these, an event's name must be a literal.
// With at most three arguments. Returns whether anything listened.
bool emitter_emit(scope *s, JSValueConst emitter, const char *event, int count,
                  JSValueConst *arguments);
// `method` is "on", "once", "removeListener" or the like.
void emitter_listen(scope *s, JSValueConst emitter, const char *method, const char *event,
                    JSValueConst listener);
size_t emitter_count(scope *s, JSValueConst emitter, const char *event);

// EventEmitter's own methods, for those that override them. The magic must be 0.
native emitter_add, emitter_remove, emitter_remove_all;
// events.once() and events.on().
native events_once, events_on;
