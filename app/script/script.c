#include "app/script/script.h"

const page_content *script_content(script_rules rules) {
    (void)rules;
    return NULL;
}
