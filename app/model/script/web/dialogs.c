// alert(), confirm() and prompt(), which hold the task, and so the whole page, until they are
// answered.
#include "app/base/dialog.h"
#include "app/model/script/console/inspect.h"
#include "app/model/script/web/apis.h"

static void read_text(scope *s, int index, char *text, size_t size) {
    // alert(undefined) says "undefined"; the others take it for no text.
    bool is_given =
        s->magic == DIALOG_ALERT ? index < s->count : !JS_IsUndefined(scope_argument(s, index));
    dialog_append(text, size, is_given ? idl_utf8(s, s->arguments[index], NULL) : "");
}

static JSValueConst ask(scope *s) {
    page *page = engine_setup(s->engine)->page;
    page_dialog dialog = {.kind = (unsigned)s->magic};
    read_text(s, 0, dialog.message, sizeof dialog.message);
    if (s->magic == DIALOG_PROMPT) {
        read_text(s, 1, dialog.answer, sizeof dialog.answer);
    }
    if (!scope_goes_on(s)) {
        return JS_UNDEFINED;
    }
    if (!page_waits_for_answers(page)) {
        engine_note(s->engine, "%s(%s) holds the task, and is accepted after %.0f ms",
                    s->member->name, scope_inspect(s, scope_string(s, dialog.message), NULL),
                    ll_time_to_ms(PAGE_ANSWER_TIME));
    }
    bool accepted = page_ask(page, &dialog);
    if (!scope_goes_on(s) || s->magic == DIALOG_ALERT) {
        return JS_UNDEFINED;
    }
    if (s->magic == DIALOG_CONFIRM) {
        return bool_value(accepted);
    }
    return accepted ? scope_string(s, dialog.answer) : JS_NULL;
}

const bind_member dialog_api[] = {
    METHOD_AS("alert", ask, DIALOG_ALERT),
    METHOD_AS("confirm", ask, DIALOG_CONFIRM),
    METHOD_AS("prompt", ask, DIALOG_PROMPT),
    {0},
};
