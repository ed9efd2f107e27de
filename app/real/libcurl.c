#include "app/real/libcurl.h"

#include <dlfcn.h>
#include <pthread.h>

#ifdef __APPLE__
#define LIBRARY "libcurl.4.dylib"
#else
#define LIBRARY "libcurl.so.4"
#endif

struct libcurl libcurl;
static bool is_loaded;

static void load(void) {
    void *library = dlopen(LIBRARY, RTLD_LAZY);
    is_loaded = library != NULL;
#define FIND(name) is_loaded = is_loaded && (libcurl.name = dlsym(library, "curl_" #name));
    LIBCURL_FUNCTIONS(FIND)
    is_loaded = is_loaded && libcurl.global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK;
}

bool libcurl_load(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return is_loaded;
}
