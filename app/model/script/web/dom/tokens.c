// classList and dataset: two views of an element's attributes.
#include <ctype.h>

#include "app/base/word_list.h"
#include "app/model/script/web/dom/bindings.h"

// Beyond this the search for repeats would be slow, and no page needs them.
enum { MAX_CLASSES = 1024 };

// The scope owns it. A token that has been removed is NULL.
typedef struct {
    const char **items;
    size_t count;
} token_set;

static size_t index_of(const token_set *tokens, const char *token) {
    size_t index = 0;
    while (index < tokens->count &&
           !(tokens->items[index] && strcmp(tokens->items[index], token) == 0)) {
        index++;
    }
    return index;
}

static void add_token(token_set *tokens, const char *token) {
    if (tokens->count > MAX_CLASSES || index_of(tokens, token) == tokens->count) {
        tokens->items[tokens->count++] = token;
    }
}

static void remove_token(token_set *tokens, const char *token) {
    size_t index = index_of(tokens, token);
    if (index < tokens->count) {
        tokens->items[index] = NULL;
    }
}

static const char *class_text(const scope *s) {
    const char *text = dom_attribute(owner_of(s), "class");
    return text ? text : "";
}

// With room for as many more as the call has arguments.
static token_set read_tokens(scope *s) {
    const char *text = class_text(s);
    size_t size = strlen(text) + 1;
    size_t most = size / 2 + 1 + (size_t)s->count;
    token_set tokens = {scope_own(s, ll_alloc(1, most * sizeof(char *) + size)), 0};
    char *rest = memcpy((void *)(tokens.items + most), text, size);
    for (char *token = NULL; (token = strsep(&rest, DOM_SPACE));) {
        if (*token) {
            add_token(&tokens, token);
        }
    }
    return tokens;
}

static JSValueConst write_tokens(scope *s, const token_set *tokens) {
    strbuf text = {0};
    for (size_t i = 0; i < tokens->count; i++) {
        if (tokens->items[i]) {
            strbuf_add(&text, text.length > 0 ? " " : "");
            strbuf_add(&text, tokens->items[i]);
        }
    }
    scope_own(s, text.data);
    bool absent = text.length == 0 && !dom_attribute(owner_of(s), "class");
    return element_set_attribute(s, owner_of(s), "class", absent ? NULL : strbuf_text(&text));
}

static const char *token_argument(scope *s, int index) {
    const char *token = idl_string_argument(s, index);
    if (!*token) {
        idl_throw_dom(s, "SyntaxError", "The token provided must not be empty.");
    } else if (strpbrk(token, DOM_SPACE)) {
        idl_throw_dom(s, "InvalidCharacterError",
                      "The token provided ('%.200s') contains HTML space characters, which are not "
                      "valid in tokens.",
                      token);
    }
    return token;
}

// add(), or remove() if its magic is false.
static JSValueConst set_present(scope *s) {
    const char **given = scope_own(s, ll_alloc((size_t)s->count, sizeof(char *)));
    for (int i = 0; i < s->count; i++) {
        given[i] = token_argument(s, i);
    }
    token_set tokens = read_tokens(s);
    for (int i = 0; i < s->count; i++) {
        (s->magic ? add_token : remove_token)(&tokens, given[i]);
    }
    return write_tokens(s, &tokens);
}

static JSValueConst toggle(scope *s) {
    const char *token = token_argument(s, 0);
    bool present = word_list_has(class_text(s), token);
    bool wanted = JS_IsUndefined(scope_argument(s, 1)) ? !present : scope_truth(s, s->arguments[1]);
    if (wanted != present) {
        token_set tokens = read_tokens(s);
        (wanted ? add_token : remove_token)(&tokens, token);
        write_tokens(s, &tokens);
    }
    return bool_value(wanted);
}

static JSValueConst replace(scope *s) {
    const char *old = token_argument(s, 0);
    const char *token = token_argument(s, 1);
    token_set tokens = read_tokens(s);
    size_t index = index_of(&tokens, old);
    size_t other = index_of(&tokens, token);
    if (index < tokens.count) {
        remove_token(&tokens, old);
        remove_token(&tokens, token);
        tokens.items[other < index ? other : index] = token;
        write_tokens(s, &tokens);
    }
    return bool_value(index < tokens.count);
}

static JSValueConst contains(scope *s) {
    const char *token = idl_string_argument(s, 0);
    return bool_value(word_list_has(class_text(s), token));
}

static JSValueConst get_length(scope *s) {
    return number_value((double)read_tokens(s).count);
}

static JSValueConst token_at(scope *s, long index, JSValueConst otherwise) {
    token_set tokens = read_tokens(s);
    return (size_t)index < tokens.count ? text_value(s, tokens.items[index]) : otherwise;
}

static JSValueConst item(scope *s) {
    return token_at(s, idl_long(s, s->arguments[0]), JS_NULL);
}

static JSValueConst get_indexed(scope *s, const char *name) {
    return token_at(s, text_index(name), JS_UNINITIALIZED);
}

static JSValueConst get_text(scope *s) {
    return text_value(s, class_text(s));
}

// Of `value`, and of the element's `classList`.
static JSValueConst set_text(scope *s) {
    dom_node *element = s->type == &element_class ? node_of(s) : owner_of(s);
    return element_set_attribute(s, element, "class", idl_string_argument(s, 0));
}

static const bind_member token_members[] = {
    METHOD_AS("add", set_present, true),
    METHOD_AS("remove", set_present, false),
    METHOD("toggle", toggle, .required = 1),
    METHOD("replace", replace, .required = 2),
    METHOD("contains", contains, .required = 1),
    METHOD("item", item, .required = 1),
    METHOD("toString", get_text),
    GETTER("length", get_length),
    ATTRIBUTE("value", get_text, set_text),
    SHOW(list_show),
    {0},
};

static const bind_class token_list_class = {
    .name = "DOMTokenList",
    .size = sizeof(node_part),
    .held = NODE_PART_HELD,
    .members = token_members,
    .properties = &(const named_properties){.get = get_indexed, .names = list_indices},
};

// ---- dataset

// NULL for a name such as "a-b", which no attribute stands for.
static const char *data_attribute(scope *s, const char *name) {
    for (const char *at = name; (at = strchr(at, '-')); at++) {
        if (islower((unsigned char)at[1])) {
            return NULL;
        }
    }
    return text_dashed(s, "data-", name);
}

static JSValueConst get_data(scope *s, const char *name) {
    const char *attribute = data_attribute(s, name);
    const char *value = attribute ? dom_attribute(owner_of(s), attribute) : NULL;
    return value ? text_value(s, value) : JS_UNINITIALIZED;
}

static void set_data(scope *s, const char *name, JSValueConst value) {
    const char *attribute = data_attribute(s, name);
    if (!attribute) {
        idl_throw_dom(s, "SyntaxError", "'%.200s' is not a valid property name.", name);
        return;
    }
    element_check_attribute_name(s, attribute);
    element_set_attribute(s, owner_of(s), attribute, idl_string(s, value));
}

static void remove_data(scope *s, const char *name) {
    const char *attribute = data_attribute(s, name);
    if (attribute) {
        element_set_attribute(s, owner_of(s), attribute, NULL);
    }
}

static JSValueConst list_data(scope *s) {
    JSValueConst names = scope_array(s, NO_ARGS);
    const char *name = NULL;
    for (size_t i = 0; (name = dom_attribute_name(owner_of(s), i)); i++) {
        if (starts_with(name, "data-")) {
            scope_push(s, names, text_value(s, text_camel(s, name + 5)));
        }
    }
    return names;
}

static const bind_class dataset_class = {
    .name = "DOMStringMap",
    .size = sizeof(node_part),
    .held = NODE_PART_HELD,
    .properties = &(const named_properties){get_data, set_data, remove_data, list_data},
};

static JSValueConst get_class_list(scope *s) {
    return wrap_part(s, PART_CLASS_LIST, &token_list_class);
}

static JSValueConst get_dataset(scope *s) {
    return wrap_part(s, PART_DATASET, &dataset_class);
}

void tokens_install(scope *s) {
    static const bind_member elements[] = {ATTRIBUTE("classList", get_class_list, set_text), {0}};
    static const bind_member html_elements[] = {GETTER("dataset", get_dataset), {0}};
    extend_class(s, &element_class, elements);
    extend_styled_elements(s, html_elements);
    list_make_iterable(s, &token_list_class, true);
    define_classes(s, CLASSES(&token_list_class, &dataset_class));
}
