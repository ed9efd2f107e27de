// Where QuickJS's language falls short of V8's in ways that tutorials meet, and what makes up for
// it.
#pragma once

#include "app/model/script/bind/bind.h"

// builtins.c
void language_install(engine *engine);
// Puts a native in the place of a method, which it finds as its first value.
void language_wrap(engine *engine, JSValueConst object, const char *name, bind_native *wrapper,
                   int magic);
// Puts a constructor in the place of a global one, with the same prototype and static members.
void language_replace(engine *engine, const char *name, JSValueConst constructor);

// from_async.c, locale.c, collation.c
bind_native language_array_from_async, locale_number, locale_date, locale_compare;
// How many of a call's locale and its options, which follow it, are not followed. -1 with an
// exception.
int locale_count_unknown(const bind_call *call, int locale_index, int options_followed);
enum { LOCALE_DAY = 1, LOCALE_TIME = 2 }; // the magic of locale_date

// mend.c
// The text to compile in the place of the source's, to be freed; NULL if it needs no change.
char *mend_source(engine *engine, const script_source *source);
int mend_original_column(const char *mended_line, int column);

// await_loop.c
// The function that a mended `for await` calls first.
JSValue await_loop_maker(engine *engine);
