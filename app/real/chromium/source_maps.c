#include "app/real/chromium/source_maps.h"

#include <stdlib.h>
#include <string.h>

#include "app/base/strbuf.h"
#include "app/real/libcurl.h"
#include "loop/clock.h"

// For all the maps of one trace. Past it, functions keep the names that they were served with.
#define PATIENCE (3 * LL_SECOND)

static size_t receive(char *bytes, size_t size, size_t count, void *context) {
    strbuf *body = context;
    if (body->length + size * count > (size_t)SOURCE_MAP_MEGABYTES << 20) {
        return 0;
    }
    strbuf_append(body, bytes, size * count);
    return size * count;
}

static bool is_of_origin(const char *url, const char *address) {
    const char *host = strstr(address, "//") + 2;
    size_t length = (size_t)(host - address) + strcspn(host, "/?#");
    return strncmp(url, address, length) == 0 && url[length] == '/';
}

static char *fetch(source_maps *maps, const char *url) {
    long patience_ms = (long)((PATIENCE - maps->spent) / LL_MS);
    CURL *request =
        patience_ms > 0 && is_of_origin(url, maps->address) ? libcurl.easy_init() : NULL;
    if (!request) {
        return NULL;
    }
    strbuf body = {0};
    libcurl.easy_setopt(request, CURLOPT_URL, url);
    libcurl.easy_setopt(request, CURLOPT_NOPROXY, "localhost,127.0.0.1,::1");
    libcurl.easy_setopt(request, CURLOPT_ACCEPT_ENCODING, "");
    libcurl.easy_setopt(request, CURLOPT_FAILONERROR, 1L);
    libcurl.easy_setopt(request, CURLOPT_NOSIGNAL, 1L);
    libcurl.easy_setopt(request, CURLOPT_TIMEOUT_MS, patience_ms);
    libcurl.easy_setopt(request, CURLOPT_WRITEFUNCTION, receive);
    libcurl.easy_setopt(request, CURLOPT_WRITEDATA, &body);
    ll_time began = ll_wall_now();
    if (libcurl.easy_perform(request) != CURLE_OK) {
        strbuf_free(&body);
    }
    maps->spent += ll_wall_now() - began;
    libcurl.easy_cleanup(request);
    return body.data;
}

static char *fetch_relative(source_maps *maps, const char *base, const char *relative) {
    CURLU *parts = libcurl.url();
    char *url = NULL;
    bool is_url = libcurl.url_set(parts, CURLUPART_URL, base, 0) == CURLUE_OK &&
                  libcurl.url_set(parts, CURLUPART_URL, relative, 0) == CURLUE_OK &&
                  libcurl.url_get(parts, CURLUPART_URL, &url, 0) == CURLUE_OK;
    char *body = is_url ? fetch(maps, url) : NULL;
    libcurl.free(url);
    libcurl.url_cleanup(parts);
    return body;
}

static source_map *fetch_map(source_maps *maps, const char *script_url) {
    char *script = libcurl_load() ? fetch(maps, script_url) : NULL;
    char *map_url = script ? source_map_url_in(script) : NULL;
    char *json = NULL;
    if (map_url && starts_with(map_url, "data:")) {
        json = source_map_from_data_url(map_url);
    } else if (map_url) {
        json = fetch_relative(maps, script_url, map_url);
    }
    source_map *map = json ? source_map_parse(json, strlen(json)) : NULL;
    if (map) {
        source_map_set_script(map, script);
    }
    free(json);
    free(map_url);
    free(script);
    return map;
}

source_map *source_maps_load(void *context, const char *script_url) {
    source_maps *maps = context;
    if (!maps->site) {
        return fetch_map(maps, script_url);
    }
    char *path = site_file(maps->site, script_url);
    source_map *map = path ? source_map_load_beside(path) : NULL;
    free(path);
    return map;
}
