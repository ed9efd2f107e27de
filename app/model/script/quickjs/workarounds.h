// Where QuickJS differs from V8 in ways that lessons meet, and what makes up for it. QuickJS itself
// is unpatched, and nothing here adds a property to the global object.
//
//   source_rewrite.c  It loads the module of an import() at once, and closes the iterator of a
//   await_loop.c      `for await` at the wrong times.
//   counted_loop.c    It takes tens of seconds to count to a billion,
//   endless_loop.c    and as long for a virtual second of `while (true)`.
//   iteration.c       Its forEach() does not tell how far it is.
//   from_async.c      It has no Array.fromAsync.
//   errors.c          Its stack traces lack their first line, and it has an InternalError.
//   error_words.c     Its own errors have other words.
//   builtins.c        It frees a WeakRef's target at once; deep JSON takes it quadratic time.
//   metering.c        It takes no steps inside a built-in, so those would cost no time,
//   key_counter.c     and none to look a property up.
//   clock.c           It reads the system's clock and seeds its own random numbers.
//   locale.c          It has no Intl, so toLocaleString() is toString(),
//   collation.c       and localeCompare() goes by code points.
//
// Three more lie in engine/, since they come before any binding:
//
//   poll.h            It polls for an interrupt only once in 10,000 steps.
//   heap.h            It cannot free a runtime that is in the middle of a call.
//   context.c         It has no hook for what a promise's reaction inherits.
#pragma once

#include "app/model/script/bind/bind.h"
#include "app/model/script/engine/extensions.h"

void workarounds_install(scope *s);
// The text to compile in the place of the source's, to be freed; NULL if it needs no change.
char *rewrite_source(engine *engine, const script_source *source);
// Gives an error that QuickJS made the message and the stack that V8's would have.
void error_reword(engine *engine, JSValueConst value);

// ---- For the files of this folder

// Past QuickJS's own, and below the poller's.
enum {
    ERROR_READER_CLASS_ID = 195,
    ROUND_COUNTER_CLASS_ID,
    LENGTHS_CLASS_ID,
    KEY_COUNTER_CLASS_ID
};

JSValueConst prototype_of_global(scope *s, const char *name);
void copy_members(scope *s, JSValueConst to, JSValueConst from);
// Puts a native in the place of a method, which it finds as its first captured value.
void wrap_method(scope *s, JSValueConst object, const char *name, native *wrapper);
// Inside such a native: calls the method.
JSValueConst call_wrapped(scope *s);
// Puts a constructor in the place of a global one, with the same prototype and static members.
void replace_constructor(scope *s, const char *name, JSValueConst constructor);
// An object of a new class, whose hooks see what is written to it. A write takes no step.
JSValueConst new_write_hook(scope *s, JSClassID id, const JSClassExoticMethods *hooks);

void errors_install(scope *s);
void error_words_install(scope *s);
void metering_install(scope *s);
void clock_install(scope *s);
void locale_install(scope *s);
native array_from_async, locale_compare;
// How many of a call's locale and its options, which follow it, are not followed.
int locale_count_unknown(scope *s, int locale_index, int options_followed);

// A call of a built-in that gives so many elements to a callback.
typedef struct {
    JSValueConst builtin, self;
    int count;
    JSValueConst *arguments;
    int callback; // its index among them
    double rounds;
} iteration;

void iteration_install(scope *s);
// Makes the call, and lets the engine see its progress.
JSValue iteration_call(engine *engine, const iteration *call);

typedef struct rewriter rewriter;
// Adds to the source at that place in it, after whatever has been added there. It frees the text.
void rewriter_insert(rewriter *self, const char *at, char *text);
const char *rewriter_text(const rewriter *self);
// Gives the engine that the text is for, with all that additions call installed in it.
engine *rewriter_prepare_engine(rewriter *self);
// Each of these is given a place in the text, and may insert what it needs from there on.
#define LOOP_SLOTS "$looplab_loops"

void endless_loop_mark(rewriter *rewriter, const char *condition, const char *body,
                       const char *end);
void counted_loop_skip_if_empty(rewriter *rewriter, const char *head);
void counted_loop_follow(rewriter *rewriter, const char *condition, bool is_loop);
// For a `for...of`, whose body the caller then ends with "}".
void counted_loop_follow_items(rewriter *rewriter, const char *start, const char *end,
                               const char *body);
void key_counter_add(rewriter *rewriter, const char *key);
void error_reader_add(rewriter *rewriter, const char *start, const char *end);
bool counted_loop_has_large_number(const char *text);
// These define the variables that such additions use. False with an exception.
bool counted_loop_install(scope *s);
bool key_counter_install(scope *s);
bool error_reader_install(scope *s);
// The function that a rewritten `for await` calls first.
JSValueConst await_loop_maker(scope *s);
