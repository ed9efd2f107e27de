// Three things are put right by adding to the source. No line moves, and what was added is kept out
// of functions' texts and the columns of errors.
//
// - QuickJS does not wait for the iterator's return() when a `for await` is left early, and calls
// it on
//   one that has run out. So the loop gets a `try` around it, which does the closing.
// - It loads the module of an import() at once. So the call goes to the host as a function.
// - It is slow enough for a long counted loop to look endless. See counted_loop.c.
#include <string.h>

#include "app/model/script/bind/promise.h"
#include "app/model/script/quickjs/workarounds.h"
#include "app/model/script/rewrite/probes.h"
#include "render/syntax/lexer.h"

#define MAKE_LOOP "$looplab_loop"
#define IMPORT "$looplab_import"
#define LOOP "$looplab_steps"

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
    const char *text;
    uint32_t copied;
    strbuf rewritten;
    loop_signs signs;
} rewriter;

static void add(rewriter *self, uint32_t at, const char *addition) {
    strbuf_append(&self->rewritten, self->text + self->copied, at - self->copied);
    strbuf_printf(&self->rewritten, INSERTION_OPENS "%s" INSERTION_CLOSES, addition);
    self->copied = at;
}

static void add_at_landmark(void *context, landmark which, uint32_t at) {
    rewriter *self = context;
    if (which != BEFORE_LOOP_HEAD) {
        add(self, at, additions[which]);
        return;
    }
    strbuf addition = {0};
    const char *condition = counted_loop_rewrite(self->text + at, self->signs, &addition);
    if (condition) {
        add(self, (uint32_t)(condition - self->text), addition.data);
    }
    strbuf_free(&addition);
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
               !engine_define_lexical(engine, MAKE_LOOP, make_loop) || !counted_loop_install(&s);
    scope_end(&s);
}

char *rewrite_source(engine *engine, const script_source *source) {
    rewriter self = {.text = source->text, .signs = counted_loop_signs(source->text)};
    bool order_is_at_stake =
        may_have(source->text, "for", "await") || may_have(source->text, "import", "(");
    if (!order_is_at_stake && self.signs == NO_LONG_LOOP) {
        return NULL;
    }
    if (!probes_find_landmarks(source->text, source->module, add_at_landmark, &self)) {
        if (order_is_at_stake) {
            engine_note(
                engine,
                "%s could not be read for its `for await` and import(), so what follows them "
                "may run too soon",
                source->name);
        }
        strbuf_free(&self.rewritten);
    }
    if (!self.rewritten.data) {
        return NULL;
    }
    strbuf_add(&self.rewritten, source->text + self.copied);
    install(engine);
    return self.rewritten.data;
}
