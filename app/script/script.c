#include "app/script/script.h"

#include "app/script/node/node.h"
#include "app/script/web/scope.h"

const page_content *script_content(script_rules rules) {
    return rules == SCRIPT_BROWSER ? &web_content : &node_content;
}
