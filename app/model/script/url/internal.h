// What the files of this folder share.
#pragma once

#include "app/model/script/url/url.h"

// The standard's percent-encode sets, beyond what url_encode() always encodes.
#define ENCODED_IN_FRAGMENT " \"<>`"
#define ENCODED_IN_QUERY " \"#<>"
#define ENCODED_IN_PATH ENCODED_IN_QUERY "?^`{}"
#define ENCODED_IN_USER ENCODED_IN_PATH "/:;=@[\\]|"

enum { NOT_SPECIAL = -1 };

// The default port of a special scheme, which is 0 for file; NOT_SPECIAL for any other.
int url_default_port(const char *scheme);
// Adds the host to `out` in its standard form. `is_special` is said of the URL's scheme.
url_status url_read_host(strbuf *out, const char *text, size_t length, bool is_special);
