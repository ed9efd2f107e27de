// Media queries, for matchMedia() and @media.
#pragma once

#include "app/model/dom/node.h"

typedef enum { MEDIA_NO, MEDIA_YES, MEDIA_UNMODELLED } dom_media_answer;

dom_media_answer dom_media_matches(const dom_document *document, const char *query, size_t length);
