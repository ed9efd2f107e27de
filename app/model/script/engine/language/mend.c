// Two things that QuickJS does at the wrong moment are put right by adding to the source. No line
// moves, and what was added is kept out of functions' texts and the columns of errors.
//
// - It does not wait for the iterator's return() when a `for await` is left early, and calls it on
//   one that has run out. So the loop gets a `try` around it, which does the closing.
// - It loads the module of an import() at once. So the call goes to the host as a function.
#include <stdlib.h>
#include <string.h>

#include "app/model/script/engine/internal.h"
#include "app/model/script/engine/language/language.h"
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
    strbuf mended;
} mender;

static void add_at_landmark(void *context, landmark which, uint32_t at) {
    mender *self = context;
    strbuf_append(&self->mended, self->text + self->copied, at - self->copied);
    strbuf_printf(&self->mended, INSERTION_OPENS "%s" INSERTION_CLOSES, additions[which]);
    self->copied = at;
}

// Saves parsing nearly every script. A comment between the two might hide the second.
static bool may_have(const char *text, const char *first, const char *second) {
    for (const char *at = text; (at = strstr(at, first));) {
        at += strlen(first);
        at += strspn(at, " \t\n");
        if (*at == '/' || strncmp(at, second, strlen(second)) == 0) {
            return true;
        }
    }
    return false;
}

static JSValue function_to_string(const bind_call *call) {
    JSValue value = JS_Call(call->js, call->values[0], call->self, 0, NULL);
    char *text = JS_IsString(value) ? bind_string(call->js, value) : NULL;
    if (text && strstr(text, INSERTION_OPENS)) {
        probes_remove(text);
        bind_store(call->js, &value, JS_NewString(call->js, text));
    }
    free(text);
    return value;
}

static void install(engine *engine) {
    JSContext *js = engine->js;
    JSValue import = bind_callback(engine, modules_import, 0, 0, NULL);
    JSValue functions = JS_GetPrototype(js, import);
    language_wrap(engine, functions, "toString", function_to_string, 0);
    JS_FreeValue(js, functions);
    JS_DefinePropertyValueStr(js, engine->global, IMPORT, import, 0);
    JS_DefinePropertyValueStr(js, engine->global, MAKE_LOOP, await_loop_maker(engine), 0);
}

char *mend_source(engine *engine, const script_source *source) {
    if (!may_have(source->text, "for", "await") && !may_have(source->text, "import", "(")) {
        return NULL;
    }
    mender self = {.text = source->text};
    if (!probes_find_landmarks(source->text, source->module, add_at_landmark, &self)) {
        engine_note(engine,
                    "%s could not be read for its `for await` and import(), so what follows them "
                    "may run too soon",
                    source->name);
        strbuf_free(&self.mended);
    }
    if (!self.mended.data) {
        return NULL;
    }
    strbuf_add(&self.mended, source->text + self.copied);
    if (!engine->has_mended) {
        engine->has_mended = true;
        install(engine);
    }
    return self.mended.data;
}

int mend_original_column(const char *mended_line, int column) {
    int original = 1;
    int depth = 0;
    for (const char *at = mended_line; column > 1 && *at; at++) {
        if ((*at & 0xc0) != 0x80) {
            depth += strncmp(at, INSERTION_OPENS, strlen(INSERTION_OPENS)) == 0;
            original += depth == 0;
            depth -= strncmp(at, INSERTION_CLOSES, strlen(INSERTION_CLOSES)) == 0;
            column--;
        }
    }
    return original;
}
