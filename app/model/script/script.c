#include "app/model/script/script.h"

#include "app/model/script/node/node.h"
#include "app/model/script/web/scope.h"

const page_content *script_content(script_rules rules) {
    return rules == SCRIPT_BROWSER ? &web_content : &node_content;
}
