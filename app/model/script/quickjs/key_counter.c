// Looking a property up by a computed name costs V8 as much as dozens of steps, and QuickJS takes
// none for it. So a key that may be a string is first written to an object that counts those:
//
//   counts[$key.is = word]++
#include "app/model/script/quickjs/workarounds.h"
#include "loop/memory.h"
#include "render/syntax/lexer.h"

#define KEY "$looplab_key"

void key_counter_add(rewriter *rewriter, const char *key) {
    lexer lex = lex_begin(key);
    bool is_template = lex.kind == LEX_TEMPLATE_OPEN;
    bool is_name = lex.kind == LEX_WORD && !lex_is_any(&lex, " i j await yield ");
    bool is_joined = lex.kind == LEX_STRING;
    lex_next(&lex);
    if (is_template || (is_joined && lex_is(&lex, "+")) ||
        (is_name && !lex_is_any(&lex, " - * / % ++ -- & | ^ < > "))) {
        rewriter_insert(rewriter, key, ll_format(KEY ".is="));
    }
}

static int count_key(JSContext *js, JSValueConst object, JSAtom name, JSValueConst key,
                     JSValueConst receiver, int flags) {
    (void)object, (void)name, (void)receiver, (void)flags;
    if (JS_IsString(key)) {
        engine_count(engine_of(js), COST_COMPUTED_KEY, 1);
    }
    return true;
}

bool key_counter_install(scope *s) {
    static const JSClassExoticMethods hooks = {.set_property = count_key};
    return engine_define_lexical(s->engine, KEY, new_write_hook(s, KEY_COUNTER_CLASS_ID, &hooks));
}
