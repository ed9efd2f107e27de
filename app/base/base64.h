// Base64, as browsers send pictures and as data: addresses hold source maps.
#pragma once

#include "app/base/strbuf.h"

// Appends the bytes. The padding is optional. False, with some appended, at any other character.
bool base64_decode(strbuf *out, const char *text, size_t length);
void base64_encode(strbuf *out, const void *bytes, size_t size);
