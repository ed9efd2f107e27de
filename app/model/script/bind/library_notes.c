// Libraries test for dozens of features, and fall back. A note on each would fill the console
// panel, so that gets one short line, and standard error gets their names when the page ends.
#include <stdlib.h>
#include <string.h>

#include "app/model/script/bind/unmodelled.h"
#include "app/model/script/stacks/origins.h"
#include "loop/memory.h"

// Without a source map, a script this large is taken for a bundle of libraries.
enum { LARGEST_OWN_SCRIPT = 100 << 10 };
enum { MOST_NAME_BYTES = 2000 };

static bool is_library_running(engine *engine) {
    engine_place here = engine_here(engine);
    if (!here.source || here.line == 0) {
        return false;
    }
    origin found = origin_of(engine, here.source, (uint32_t)here.line,
                             (uint32_t)(here.column > 0 ? here.column - 1 : 0));
    return found.library[0] || (!found.is_mapped && here.source->length > LARGEST_OWN_SCRIPT);
}

static void release(engine *engine, void *names) {
    (void)engine;
    strbuf_free(names);
}

bool unmodelled_note_for_library(engine *engine, const char *what) {
    static const char line[] = "a library does without some APIs\n";
    strbuf *names = engine_state(engine, line, sizeof *names, release);
    if (names->length > MOST_NAME_BYTES || engine_setup(engine)->parent ||
        !is_library_running(engine)) {
        return false;
    }
    page *page = engine_setup(engine)->page;
    if (names->length == 0) {
        ll_record_log(page_record(page), ll_loop_now(engine_loop(engine)), LL_LOG_NOTE, line,
                      strlen(line));
    }
    char *item = ll_format(" %s,", what);
    if (!strstr(strbuf_text(names), item)) {
        strbuf_add(names, item);
        char *note =
            ll_format("libraries did without what looplab does not model:%.*s" UNMODELLED_ADVICE,
                      (int)names->length - 1, names->data);
        page_note_at_end(page, note);
        free(note);
    }
    free(item);
    return true;
}
