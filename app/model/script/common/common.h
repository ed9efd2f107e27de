// The globals that browsers and Node share.
#pragma once

#include "app/model/script/bind/bind.h"

// EventTarget, Event, CustomEvent, MessageEvent, AbortController, AbortSignal, DOMException,
// structuredClone, queueMicrotask, TextEncoder, TextDecoder, atob, btoa, URL, URLSearchParams, Blob
// and crypto. The console, `performance`, timers and ports are the host's to add.
void common_install(engine *engine);

// Where a page believes that it is. Nothing is ever sent there.
#define PAGE_ORIGIN "http://localhost"

extern const bind_class dom_exception_class;
extern const bind_class text_encoder_class;
extern const bind_class text_decoder_class;
bind_native encoding_atob, encoding_btoa;

// Appends what forgiving base64 stands for. False if it is not that.
bool encoding_from_base64(strbuf *out, const char *text, size_t length);
void common_add_uuid(engine *engine, strbuf *out);
