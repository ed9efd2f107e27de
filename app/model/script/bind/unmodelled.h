// What the real engine has and the model lacks. Such a member is truly absent, so that a feature
// test takes its fallback, but looking for it is noted by name.
//
// Nothing lists them. members/ has the real engines' names for each class, module and global, and
// whatever of those is looked for and not found is unmodelled. A class needs only its real name.
#pragma once

#include "app/model/script/bind/scope.h"

// What ends each message that names one.
#define UNMODELLED_ADVICE "; try --engine real"

// A new object that stands for the one of this name in members/, such as "fs". The name must last.
JSValueConst unmodelled_object(scope *s, const char *name);
// The same for an object or function that exists already. It gains one more, empty, prototype.
void unmodelled_watch(scope *s, JSValueConst object, const char *name);
// An array of the names that members/ has for it, modelled or not.
JSValueConst unmodelled_real_names(scope *s, const char *name);

// Names something else that is absent, as those are.
void unmodelled_note(engine *engine, const char *what);
// If it is a library that has just looked for this, notes it with all that libraries do without,
// and says true.
bool unmodelled_note_for_library(engine *engine, const char *what);
// For a use that cannot be told in advance, such as an option: throws "`what` is not modelled by
// looplab", and notes that, in case the script swallows it.
JSValueConst throw_unmodelled(scope *s, const char *what);

// Writes one note of all that has been looked for since the last.
void unmodelled_flush(engine *engine);
// A better message, to be freed, for an error that an absent member has caused. Otherwise NULL.
char *unmodelled_explain_error(engine *engine, const char *message, engine_place place);
