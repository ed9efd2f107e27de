// The globals that browsers and Node share.
#pragma once

#include "app/script/engine/bind.h"

// EventTarget, Event, CustomEvent, MessageEvent, AbortController, AbortSignal, DOMException,
// structuredClone, queueMicrotask, TextEncoder, TextDecoder, atob, btoa, URL, URLSearchParams, Blob
// and crypto. The console, `performance`, timers and ports are the host's to add.
void common_install(engine *engine);

extern const bind_class dom_exception_class;
