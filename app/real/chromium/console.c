// What the page prints, throws and fails to load, as lines like the model's.
#include <stdlib.h>

#include "app/base/word_list.h"
#include "app/real/chromium/tab.h"

// inspect.js leaves one where a promise's state belongs.
#define PROMISE_MARK "\xef\xbf\xbc"

static void add_value(strbuf *text, json_t *value) {
    json_t *plain = json_at(value, "value");
    if (json_is_string(plain)) {
        strbuf_append(text, json_string_value(plain), json_string_length(plain));
    } else if (json_at(value, "description")) {
        strbuf_add(text, json_text_at(value, "description"));
    } else if (json_is_boolean(plain)) {
        strbuf_add(text, json_is_true(plain) ? "true" : "false");
    } else {
        strbuf_add(text, plain ? "null" : "undefined");
    }
}

static json_t *preview_property(json_t *object, const char *name) {
    json_t *properties = json_at(object, "preview.properties");
    for (size_t i = 0; i < json_array_size(properties); i++) {
        if (strcmp(json_text_at(json_array_get(properties, i), "name"), name) == 0) {
            return json_array_get(properties, i);
        }
    }
    return NULL;
}

static void add_promise_state(strbuf *text, json_t *promise) {
    const char *state = json_text_at(preview_property(promise, "[[PromiseState]]"), "value");
    json_t *result = preview_property(promise, "[[PromiseResult]]");
    if (strcmp(state, "pending") == 0) {
        strbuf_add(text, "<pending>");
        return;
    }
    strbuf_add(text, strcmp(state, "rejected") == 0 ? "<rejected> " : "");
    const char *type = json_text_at(result, "type");
    const char *value = json_text_at(result, "value");
    if (strcmp(type, "string") == 0) {
        strbuf_printf(text, "'%s'", value);
    } else if (strcmp(type, "object") == 0 && strcmp(value, "null") != 0) {
        strbuf_printf(text, "[%.*s]", (int)strcspn(value, "\n"), value);
    } else {
        strbuf_add(text, value);
    }
}

// From console.js come the text and its promises. Other sites' frames send their own arguments.
static void add_arguments(strbuf *text, json_t *arguments) {
    add_value(text, json_array_get(arguments, 0));
    for (size_t i = 1; i < json_array_size(arguments); i++) {
        const char *mark = strstr(strbuf_text(text), PROMISE_MARK);
        if (mark) {
            strbuf state = {0};
            add_promise_state(&state, json_array_get(arguments, i));
            strbuf_splice(text, (size_t)(mark - text->data), strlen(PROMISE_MARK),
                          strbuf_text(&state));
            strbuf_free(&state);
        } else {
            strbuf_add(text, " ");
            add_value(text, json_array_get(arguments, i));
        }
    }
}

void console_on_call(tab *self, json_t *params) {
    const char *type = json_text_at(params, "type");
    if (word_list_has("clear endGroup profile profileEnd", type)) {
        return;
    }
    ll_log_level level = LL_LOG_OUTPUT;
    if (strcmp(type, "warning") == 0) {
        level = LL_LOG_WARNING;
    } else if (word_list_has("error assert", type)) {
        level = LL_LOG_ERROR;
    }
    strbuf text = {0};
    add_arguments(&text, json_at(params, "args"));
    tab_log(self, level, strbuf_text(&text), text.length);
    strbuf_free(&text);
    quiet_note_activity(self);
}

static void add_address(strbuf *text, const tab *self, const char *address) {
    char *path = self->site ? site_path(self->site, address) : NULL;
    if (path) {
        strbuf_add(text, path + 1);
    } else {
        strbuf_printf(text, "%.200s", address); // it is ASCII, and may be a whole data: URL
    }
    free(path);
}

// Our own site's address is a secret, and says nothing to the user.
static void log_with_short_addresses(tab *self, ll_log_level level, strbuf *text) {
    char *origin = self->site ? site_address(self->site, "") : NULL;
    for (const char *found = NULL; origin && (found = strstr(strbuf_text(text), origin));) {
        strbuf_splice(text, (size_t)(found - text->data), strlen(origin), "");
    }
    tab_log(self, level, strbuf_text(text), text->length);
    free(origin);
    strbuf_free(text);
}

void console_on_exception(tab *self, json_t *params) {
    json_t *details = json_at(params, "exceptionDetails");
    const char *address = json_text_at(details, "url");
    if (!address[0]) {
        address = json_text_at(json_array_get(json_at(details, "stackTrace.callFrames"), 0), "url");
    }
    strbuf text = {0};
    if (address[0]) {
        add_address(&text, self, address);
        strbuf_printf(&text, ":%.0f:%.0f: ", json_number_at(details, "lineNumber") + 1,
                      json_number_at(details, "columnNumber") + 1);
    }
    strbuf_add(&text, json_text_at(details, "text"));
    if (json_at(details, "exception")) {
        strbuf_add(&text, " ");
        add_value(&text, json_at(details, "exception"));
    }
    const char *stack = strstr(strbuf_text(&text), "\n    at ");
    if (stack) {
        strbuf_truncate(&text, (size_t)(stack - text.data));
    }
    log_with_short_addresses(self, LL_LOG_ERROR, &text);
    tab_set_status(self, STATUS_FAILED);
}

void console_on_browser_log(tab *self, json_t *params) {
    const char *address = json_text_at(params, "entry.url");
    // A worker's lines come from its own session too, and browsers ask for an icon unbidden.
    if (strcmp(json_text_at(params, "entry.level"), "error") != 0 ||
        strcmp(json_text_at(params, "entry.source"), "worker") == 0 ||
        strstr(address, "/favicon.ico") || starts_with(address, "chrome-error:")) {
        return;
    }
    strbuf text = {0};
    add_address(&text, self, address);
    strbuf_printf(&text, "%s%s", address[0] ? ": " : "", json_text_at(params, "entry.text"));
    log_with_short_addresses(self, LL_LOG_WARNING, &text);
}
