#include "app/model/script/script.h"

#include <pthread.h>

#include "app/model/script/node/node.h"
#include "app/model/script/web/apis.h"

char *script_check(script_source *source, script_rules rules) {
    return engine_check(source, rules);
}

static page_content contents[2];

static void make_contents(void) {
    contents[SCRIPT_BROWSER] = web_content;
    contents[SCRIPT_NODE] = node_content;
    contents[SCRIPT_BROWSER].check = contents[SCRIPT_NODE].check = engine_check_page;
}

const page_content *script_content(script_rules rules) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_contents);
    return &contents[rules];
}
