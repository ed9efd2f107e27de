// libcurl, loaded when it is first needed. With its TLS libraries it takes longer to link than a
// short script takes to run, and only real engines use it.
#pragma once

#define CURL_DISABLE_TYPECHECK // or some of the functions would be macros
#include <curl/curl.h>
#include <stdbool.h>

// clang-format off
#define LIBCURL_FUNCTIONS(X)                                                                    \
    X(global_init) X(free) X(slist_append) X(slist_free_all) X(easy_init) X(easy_setopt)        \
    X(easy_perform) X(easy_getinfo) X(easy_cleanup) X(multi_init) X(multi_setopt)               \
    X(multi_add_handle) X(multi_remove_handle) X(multi_socket_action) X(multi_info_read)        \
    X(multi_cleanup) X(url) X(url_set) X(url_get) X(url_cleanup)
// clang-format on

// curl_easy_init() is libcurl.easy_init(), once libcurl_load() has returned true.
extern struct libcurl {
#define LIBCURL_MEMBER(name) __typeof__(curl_##name) *(name);
    LIBCURL_FUNCTIONS(LIBCURL_MEMBER)
#undef LIBCURL_MEMBER
} libcurl;

// Any thread. False if it is not installed.
bool libcurl_load(void);
