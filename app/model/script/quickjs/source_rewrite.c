// Five things are put right by adding to the source. No line moves, and what was added is kept out
// of functions' texts and the columns of errors.
//
// - QuickJS does not wait for the iterator's return() when a `for await` is left early, and calls
//   it on one that has run out. So the loop gets a `try` around it, which does the closing.
// - It loads the module of an import() at once. So the call goes to the host as a function.
// - It is slow enough for a long counted loop to look endless. See counted_loop.c, and
//   endless_loop.c for the loops that are.
// - Its lookups cannot be counted from outside. See key_counter.c.
// - It has other words for its errors. See error_words.c.
#include <stdlib.h>
#include <string.h>

#include "app/model/script/bind/promise.h"
#include "app/model/script/quickjs/workarounds.h"
#include "app/model/script/rewrite/probes.h"
#include "loop/memory.h"
#include "render/syntax/lexer.h"

#define MAKE_LOOP "$looplab_loop"
#define IMPORT "$looplab_import"
#define LOOP "$looplab_steps"

// Loops and keys are looked for only in the user's own code, which a larger text is not.
enum { LARGEST_LESSON = 200 << 10 };

static const char *const additions[] = {
    [BEFORE_AWAIT_LOOP] = "{const " LOOP "=" MAKE_LOOP "();try{",
    [BEFORE_ITERABLE] = LOOP ".over(",
    [AFTER_ITERABLE] = ")",
    // If the body threw, that error stands, whatever comes of closing.
    [AFTER_AWAIT_LOOP] = "}catch(e){try{const p=" LOOP ".close();if(p)await p}catch{}throw e}"
                         "finally{const p=" LOOP ".close();if(p)" LOOP ".check(await p)}}",
    [BEFORE_IMPORT_CALL] = IMPORT "(s=>",
    [BEFORE_SPECIFIER] = "s),",
};

typedef struct {
    const char *at;
    char *text;
} insertion;

struct rewriter {
    engine *engine;
    const char *text;
    insertion *insertions; // in the order of their places
    size_t count, capacity;
    bool is_lesson, follows_loops, follows_ifs;
    bool has_loop;
    const char *items_start, *items_end; // of the latest `for...of`
    const char *receiver_start;
    const char *loop_test, *loop_body; // of the loop that has just ended
};

void rewriter_insert(rewriter *self, const char *at, char *text) {
    self->insertions =
        ll_reserve(self->insertions, &self->capacity, self->count + 1, sizeof *self->insertions);
    size_t place = self->count++;
    for (; place > 0 && self->insertions[place - 1].at > at; place--) {
        self->insertions[place] = self->insertions[place - 1];
    }
    self->insertions[place].at = at;
    self->insertions[place].text = text;
}

static char *apply_insertions(const rewriter *self) {
    strbuf out = {0};
    const char *copied = self->text;
    for (size_t i = 0; i < self->count; i++) {
        const insertion *next = &self->insertions[i];
        strbuf_append(&out, copied, (size_t)(next->at - copied));
        strbuf_printf(&out, INSERTION_OPENS "%s" INSERTION_CLOSES, next->text);
        copied = next->at;
    }
    strbuf_add(&out, copied);
    return out.data;
}

static void add_at_landmark(void *context, landmark which, uint32_t offset) {
    rewriter *self = context;
    const char *at = self->text + offset;
    self->has_loop |= which == BEFORE_LOOP_CONDITION || which == BEFORE_ITEMS;
    if (which < LL_COUNT(additions)) {
        rewriter_insert(self, at, ll_strdup(additions[which]));
    } else if (which == BEFORE_FOR_HEAD && self->is_lesson) {
        counted_loop_skip_if_empty(self, at);
    } else if (which == BEFORE_COMPUTED_KEY && self->is_lesson) {
        key_counter_add(self, at);
    } else if (which == BEFORE_POSSIBLE_ERROR) {
        self->receiver_start = at;
    } else if (which == AFTER_POSSIBLE_ERROR && self->is_lesson) {
        error_reader_add(self, self->receiver_start, at);
    } else if (which == BEFORE_LOOP_CONDITION && self->follows_loops) {
        counted_loop_follow(self, at, true);
    } else if (which == BEFORE_ITEMS) {
        self->items_start = at;
    } else if (which == AFTER_ITEMS) {
        self->items_end = at;
    } else if (which == BEFORE_ITEM_BODY && self->follows_loops) {
        counted_loop_follow_items(self, self->items_start, self->items_end, at);
    } else if (which == AFTER_ITEM_BODY && self->follows_loops) {
        rewriter_insert(self, at, ll_strdup("}"));
    } else if (which == START_OF_LOOP_TEST) {
        self->loop_test = at;
    } else if (which == START_OF_LOOP_BODY) {
        self->loop_body = at;
    } else if (which == END_OF_LOOP_BODY && self->is_lesson) {
        endless_loop_mark(self, self->loop_test, self->loop_body, at);
    } else if (which == BEFORE_IF_CONDITION && self->follows_ifs) {
        counted_loop_follow(self, at, false);
    }
}

// Saves parsing nearly every script. A comment between the two might hide the second.
static bool may_have(const char *text, const char *first, const char *second) {
    for (const char *at = text; (at = strstr(at, first));) {
        at += strlen(first);
        at += strspn(at, " \t\n");
        if (*at == '/' || starts_with(at, second)) {
            return true;
        }
    }
    return false;
}

static JSValueConst function_to_string(scope *s) {
    JSValueConst value = call_wrapped(s);
    const char *text = scope_text(s, value, NULL);
    if (!strstr(text, INSERTION_OPENS)) {
        return value;
    }
    char *original = scope_own(s, ll_strdup(text));
    probes_remove(original);
    return scope_string(s, original);
}

// Its arguments are a function that imports at once, and the specifier.
static JSValueConst import_later(scope *s) {
    JSValueConst specifier = scope_hold(s, JS_ToString(s->js, scope_argument(s, 1)));
    if (s->failed) {
        return promise_of(s, JS_UNDEFINED);
    }
    return scope_hold(s, engine_import(s->engine, scope_argument(s, 0), specifier));
}

// It fails only while the script is being stopped, when the source will not run either.
static void install(engine *engine) {
    bool *is_installed = engine_state(engine, additions, sizeof *is_installed, NULL);
    if (*is_installed || engine_is_stopping(engine)) {
        return;
    }
    *is_installed = true;
    scope s;
    scope_begin(&s, engine);
    JSValueConst import = define_closure(&s, import_later, 0, NO_ARGS);
    JSValueConst make_loop = await_loop_maker(&s);
    wrap_method(&s, scope_prototype(&s, import), "toString", function_to_string);
    s.failed = s.failed || !engine_define_lexical(engine, IMPORT, import) ||
               !engine_define_lexical(engine, MAKE_LOOP, make_loop) || !counted_loop_install(&s) ||
               !key_counter_install(&s) || !error_reader_install(&s);
    scope_end(&s);
}

const char *rewriter_text(const rewriter *self) {
    return self->text;
}

engine *rewriter_prepare_engine(rewriter *self) {
    install(self->engine);
    return self->engine;
}

char *rewrite_source(engine *engine, const script_source *source) {
    const char *text = source->text;
    bool is_lesson = strlen(text) <= LARGEST_LESSON && !strstr(source->name, "node_modules/");
    bool order_is_at_stake = may_have(text, "for", "await") || may_have(text, "import", "(");
    if (!order_is_at_stake && !is_lesson) {
        return NULL;
    }
    bool has_large_number = is_lesson && counted_loop_has_large_number(text);
    bool has_limits = is_lesson && page_is_unattended(engine_setup(engine)->page);
    rewriter self = {.engine = engine,
                     .text = text,
                     .is_lesson = is_lesson,
                     .follows_loops = has_limits,
                     .follows_ifs = has_limits && has_large_number};
    char *rewritten = NULL;
    if (probes_find_landmarks(text, source->module, add_at_landmark, &self)) {
        // Installing takes steps, which must be the same with limits as without.
        if (self.count > 0 || self.has_loop || has_large_number) {
            install(engine);
        }
        rewritten = self.count > 0 ? apply_insertions(&self) : NULL;
    } else if (order_is_at_stake) {
        engine_note(engine,
                    "%s could not be read for its `for await` and import(), so what follows them "
                    "may run too soon",
                    source->name);
    }
    for (size_t i = 0; i < self.count; i++) {
        free(self.insertions[i].text);
    }
    free(self.insertions);
    return rewritten;
}
