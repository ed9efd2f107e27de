// The `console` object, the same in a page, a worker and Node.
#pragma once

#include "app/model/script/console/inspect.h"
#include "loop/record.h"

typedef struct console console;

typedef struct {
    void *context;
    // Whole lines, with their last newline.
    void (*write)(void *context, ll_log_level level, const char *text, size_t length);
    ll_time (*now)(void *context);
} console_host;

// Makes the global `console`. Destroy it after the last script has run, and before the context.
console *console_install(JSContext *ctx, const console_host *host);
void console_destroy(console *self);

inspector *console_inspector(const console *self);
