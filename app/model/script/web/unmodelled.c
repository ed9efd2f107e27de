// Globals that browsers have and looplab lacks. They are truly absent, so that `typeof` tests take
// their fallback and a script may use the names for itself; but looking for one is noted by name.
//
// The global object inherits from an object that is asked about every name that is missing, as it
// does in browsers. That is also how the ids of elements become globals.
#include <string.h>

#include "app/model/script/web/realm.h"
#include "loop/memory.h"

static const char web_globals[] =
    " Animation AsyncDisposableStack Audio AudioContext BroadcastChannel CSS CSSStyleSheet"
    " CanvasRenderingContext2D CompressionStream DOMMatrix DOMParser DecompressionStream"
    " DisposableStack EventSource File FileReader FontFace FormData HTMLCanvasElement IDBKeyRange"
    " Image ImageData IntersectionObserver Intl KeyframeEffect MediaRecorder MediaSource"
    " Notification Observable OffscreenCanvas Option Path2D PaymentRequest ProgressEvent"
    " RTCPeerConnection Range ReadableStream ReportingObserver ServiceWorker SharedWorker"
    " SpeechSynthesisUtterance Temporal TextDecoderStream TextEncoderStream TransformStream"
    " TreeWalker URLPattern WebAssembly WebGLRenderingContext WebSocket WebTransport"
    " WritableStream XMLHttpRequest XMLSerializer blur caches close confirm cookieStore"
    " createImageBitmap customElements focus getSelection history indexedDB moveTo navigation"
    " open print prompt resizeTo screen showOpenFilePicker showSaveFilePicker speechSynthesis"
    " stop trustedTypes visualViewport ";

// Browsers give a worker these too.
static const char worker_globals[] = " requestAnimationFrame cancelAnimationFrame ";

static const char node_globals[] = " require process module exports __dirname __filename Buffer "
                                   "global setImmediate clearImmediate ";

static bool is_listed(const char *list, const char *name) {
    size_t length = strlen(name);
    for (const char *at = list; length > 0 && (at = strstr(at + 1, name));) {
        if (at[-1] == ' ' && at[length] == ' ') {
            return !strchr(name, ' ');
        }
    }
    return false;
}

static bool is_unmodelled(const char *name) {
    return is_listed(web_globals, name) || is_listed(worker_globals, name);
}

char *unmodelled_explain(engine *engine, const char *name) {
    (void)engine;
    if (is_listed(node_globals, name)) {
        return ll_format("%s is not defined. It belongs to Node: run the script with --node", name);
    }
    return is_unmodelled(name) ? ll_format("%s is not modelled by looplab", name) : NULL;
}

static JSValue find_missing(void *self, const char *name) {
    engine *engine = ((bind_object *)self)->engine;
    const realm *realm = realm_of(engine);
    JSValue found = realm->find_named ? realm->find_named(engine, name) : JS_UNINITIALIZED;
    if (JS_IsUninitialized(found) && is_unmodelled(name)) {
        engine_note(engine, "%s is not modelled by looplab", name);
    }
    return found;
}

static const bind_class missing_class = {
    .name = "WindowProperties",
    .parent = &event_target_class,
    .named = &(const bind_named){.get = find_missing},
};

void unmodelled_install(engine *engine, const bind_class *global_class) {
    JSContext *js = engine_js(engine);
    JSValue asked = bind_instance(engine, &missing_class);
    JS_SetPrototype(js, asked, bind_prototype(engine, global_class->parent));
    JS_SetPrototype(js, bind_prototype(engine, global_class), asked);
    JS_FreeValue(js, asked);
}
