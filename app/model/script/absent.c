// A build without QuickJS: every script is refused, with the way to get it.
#include "app/model/script/script.h"
#include "loop/memory.h"

char *script_check(script_source *source, script_rules rules) {
    (void)rules;
    return ll_format("%s: this looplab was built without QuickJS, which runs scripts.\n"
                     "Install it (Debian 13: apt install libquickjs; macOS: brew install quickjs;\n"
                     "elsewhere: put micromamba, mamba or conda on PATH), then run ./dev build.",
                     source->name);
}

const page_content *script_content(script_rules rules) {
    (void)rules;
    return NULL;
}
