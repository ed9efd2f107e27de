// classList and dataset: two views of an element's attributes.
#include <assert.h>

#include "app/model/dom/selector.h"
#include "app/model/script/web/dom/world.h"

static const char space[] = " \t\n\r\f";

// Beyond this the search for repeats would be slow, and no page needs them.
enum { MAX_CLASSES = 1024 };

static node_object *owner_of(void *part) {
    return ((node_part *)part)->owner;
}

static size_t index_of(const strbuf_list *tokens, const char *token) {
    size_t index = 0;
    while (index < tokens->count && !strbuf_is(&tokens->items[index], token)) {
        index++;
    }
    return index;
}

static void add_token(strbuf_list *tokens, const char *text, size_t length) {
    strbuf token = {0};
    strbuf_append(&token, text, length);
    if (tokens->count > MAX_CLASSES || index_of(tokens, strbuf_text(&token)) == tokens->count) {
        strbuf_list_push(tokens, token);
    } else {
        strbuf_free(&token);
    }
}

static const char *class_text(void *part) {
    const char *text = dom_attribute(owner_of(part)->node, "class");
    return text ? text : "";
}

static strbuf_list read_tokens(void *part) {
    strbuf_list tokens = {0};
    for (const char *at = class_text(part); *(at += strspn(at, space)); at += strcspn(at, space)) {
        add_token(&tokens, at, strcspn(at, space));
    }
    return tokens;
}

// Tokens that have been emptied are left out.
static JSValue write_tokens(void *part, const strbuf_list *tokens) {
    node_object *owner = owner_of(part);
    strbuf text = {0};
    for (size_t i = 0; i < tokens->count; i++) {
        strbuf_add(&text, text.length > 0 && tokens->items[i].length > 0 ? " " : "");
        strbuf_join(&text, &tokens->items[i]);
    }
    bool absent = text.length == 0 && !dom_attribute(owner->node, "class");
    JSValue result = element_set_attribute(owner->world, owner->node, "class",
                                           absent ? NULL : strbuf_text(&text));
    strbuf_free(&text);
    return result;
}

static bool read_arguments(const bind_call *call, int count, strbuf_list *given) {
    for (int i = 0; i < count; i++) {
        char *token = string_argument(call, i);
        bool valid = token && *token && !strpbrk(token, space);
        if (valid) {
            strbuf copy = {0};
            strbuf_add(&copy, token);
            strbuf_list_push(given, copy);
        } else if (token) {
            bind_throw(call->engine, *token ? "InvalidCharacterError" : "SyntaxError",
                       "The token '%.200s' is empty or contains white space.", token);
        }
        free(token);
        if (!valid) {
            return false;
        }
    }
    return true;
}

typedef enum { ADD, REMOVE, TOGGLE, REPLACE } operation;

static void set_present(strbuf_list *tokens, const strbuf *token, bool present) {
    size_t index = index_of(tokens, token->data);
    if (present) {
        add_token(tokens, token->data, token->length);
    } else if (index < tokens->count) {
        strbuf_truncate(&tokens->items[index], 0);
    }
}

static JSValue apply(const bind_call *call, strbuf_list *tokens, const strbuf_list *given) {
    if (call->magic == ADD || call->magic == REMOVE) {
        for (size_t i = 0; i < given->count; i++) {
            set_present(tokens, &given->items[i], call->magic == ADD);
        }
        return write_tokens(call->data, tokens);
    }
    assert(given->count > 0);
    size_t index = index_of(tokens, given->items[0].data);
    bool present = index < tokens->count;
    JSValueConst force = bind_argument(call, 1);
    bool answer = call->magic == REPLACE  ? present
                  : JS_IsUndefined(force) ? !present
                                          : JS_ToBool(call->js, force);
    if (call->magic == REPLACE ? !present : answer == present) {
        return JS_NewBool(call->js, answer);
    }
    if (call->magic == REPLACE) {
        size_t other = index_of(tokens, given->items[1].data);
        set_present(tokens, &given->items[1], false);
        set_present(tokens, &given->items[0], false);
        strbuf_join(&tokens->items[other < index ? other : index], &given->items[1]);
    } else {
        set_present(tokens, &given->items[0], answer);
    }
    return JS_IsException(write_tokens(call->data, tokens)) ? JS_EXCEPTION
                                                            : JS_NewBool(call->js, answer);
}

static JSValue change(const bind_call *call) {
    strbuf_list given = {0};
    JSValue result = JS_EXCEPTION;
    if (read_arguments(call, call->magic >= TOGGLE ? call->member->required : call->count,
                       &given)) {
        strbuf_list tokens = read_tokens(call->data);
        result = apply(call, &tokens, &given);
        strbuf_list_free(&tokens);
    }
    strbuf_list_free(&given);
    return result;
}

static JSValue contains(const bind_call *call) {
    char *token = string_argument(call, 0);
    JSValue result = token ? JS_NewBool(call->js, dom_words_include(class_text(call->data), token))
                           : JS_EXCEPTION;
    free(token);
    return result;
}

static JSValue get_length(const bind_call *call) {
    strbuf_list tokens = read_tokens(call->data);
    JSValue length = JS_NewInt32(call->js, (int)tokens.count);
    strbuf_list_free(&tokens);
    return length;
}

static JSValue token_at(void *part, size_t index, JSValue otherwise) {
    strbuf_list tokens = read_tokens(part);
    JSValue token = index < tokens.count
                        ? JS_NewString(owner_of(part)->world->js, tokens.items[index].data)
                        : otherwise;
    strbuf_list_free(&tokens);
    return token;
}

static JSValue item(const bind_call *call) {
    uint32_t index = 0;
    return JS_ToUint32(call->js, &index, call->arguments[0]) < 0
               ? JS_EXCEPTION
               : token_at(call->data, index, JS_NULL);
}

static JSValue get_indexed(void *self, const char *name) {
    return token_at(self, (size_t)string_index(name), JS_UNINITIALIZED);
}

static JSValue get_text(const bind_call *call) {
    return JS_NewString(call->js, class_text(call->data));
}

static bool set_attribute(node_object *owner, const char *name, JSValueConst value) {
    char *text = bind_string(owner->world->js, value);
    bool done =
        text && !JS_IsException(element_set_attribute(owner->world, owner->node, name, text));
    free(text);
    return done;
}

static JSValue set_text(const bind_call *call) {
    node_object *owner = call->magic ? call->data : owner_of(call->data);
    return set_attribute(owner, "class", bind_argument(call, 0)) ? JS_UNDEFINED : JS_EXCEPTION;
}

static const bind_member token_members[] = {
    BIND_METHOD_MAGIC("add", 0, change, ADD),
    BIND_METHOD_MAGIC("remove", 0, change, REMOVE),
    BIND_METHOD_MAGIC("toggle", 1, change, TOGGLE),
    BIND_METHOD_MAGIC("replace", 2, change, REPLACE),
    BIND_METHOD("contains", 1, contains),
    BIND_METHOD("item", 1, item),
    BIND_METHOD("toString", 0, get_text),
    BIND_METHOD("@@" INSPECT_CUSTOM, 0, list_describe),
    BIND_GETTER("length", get_length),
    BIND_ACCESSOR("value", get_text, set_text, 0),
    {0},
};

static const bind_class token_list_class = {
    .name = "DOMTokenList",
    NODE_PART,
    .members = token_members,
    .unmodelled = "supports",
    .named = &(const bind_named){.get = get_indexed},
};

// ---- dataset

static JSValue get_data(void *self, const char *name) {
    char *attribute = string_dashed("data-", name);
    const char *value = dom_attribute(owner_of(self)->node, attribute);
    free(attribute);
    return value ? JS_NewString(owner_of(self)->world->js, value) : JS_UNINITIALIZED;
}

static bool set_data(void *self, const char *name, JSValueConst value) {
    char *attribute = string_dashed("data-", name);
    bool done = set_attribute(owner_of(self), attribute, value);
    free(attribute);
    return done;
}

static void remove_data(void *self, const char *name) {
    char *attribute = string_dashed("data-", name);
    dom_set_attribute(owner_of(self)->node, attribute, NULL);
    free(attribute);
}

static JSValue list_data(void *self) {
    JSContext *js = owner_of(self)->world->js;
    JSValue names = JS_NewArray(js);
    const char *name = NULL;
    for (size_t i = 0;
         !JS_IsException(names) && (name = dom_attribute_name(owner_of(self)->node, i)); i++) {
        if (strncmp(name, "data-", 5) == 0) {
            bind_push(js, &names, string_taking(js, string_camel(name + 5)));
        }
    }
    return names;
}

static const bind_class dataset_class = {
    .name = "DOMStringMap",
    NODE_PART,
    .named = &(const bind_named){get_data, set_data, remove_data, list_data},
};

static JSValue get_part(const bind_call *call) {
    return wrap_part(call->data, (node_part_kind)call->magic,
                     call->magic == PART_DATASET ? &dataset_class : &token_list_class);
}

void tokens_install(world *world) {
    static const bind_member members[] = {
        BIND_ACCESSOR("classList", get_part, set_text, PART_CLASS_LIST),
        BIND_ACCESSOR("dataset", get_part, NULL, PART_DATASET),
        {0},
    };
    world_extend(world, &element_class, members);
    list_make_iterable(world, &token_list_class, true);
    bind_expose(world->engine,
                (const bind_class *const[]){&token_list_class, &dataset_class, NULL});
}
