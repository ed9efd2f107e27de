// Between a page's URLs and the files of its script's folder.
#include <stdlib.h>
#include <string.h>

#include "app/model/script/common/common.h"
#include "app/model/script/web/realm/realm.h"

bool realm_parse_url(scope *s, JSValueConst address, url *result) {
    return url_resolve(s, address, realm_of(s->engine)->address, result);
}

char *realm_path_of(const url *address) {
    char *origin = url_origin(address);
    bool own = strcmp(origin, PAGE_ORIGIN) == 0;
    free(origin);
    if (!own && strcmp(address->parts[URL_SCHEME], "file") != 0) {
        return NULL;
    }
    return url_decode(address->parts[URL_PATH] + own, NULL);
}

char *realm_address_of(const script_source *script) {
    if (!script->path) {
        return NULL;
    }
    const char *inside = script->path + strlen(script->folder);
    strbuf address = {0};
    strbuf_add(&address, PAGE_ORIGIN "/");
    inside += *inside == '/';
    url_encode(&address, inside, strlen(inside), "%?#\\");
    return address.data;
}
