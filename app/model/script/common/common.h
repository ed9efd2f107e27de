// The globals that browsers and Node share.
#pragma once

#include "app/model/script/bind/bind.h"

// Those of the table in common.c. The console, `performance`, timers and ports are the host's to
// add.
void common_install(engine *engine);

// Where a page believes that it is. Nothing is ever sent there.
#define PAGE_ORIGIN "http://localhost"

// encoding.c
extern const bind_member encoding_api[];
// The length of the byte order mark that a text starts with, or 0.
size_t encoding_mark_length(const char *text);
// Appends what forgiving base64 stands for. False if it is not that.
bool encoding_from_base64(strbuf *out, const char *text, size_t length);

// crypto.c
extern const bind_member crypto_api[];
void crypto_add_uuid(engine *engine, strbuf *out);
