#include "app/base/word_list.h"

#include <string.h>

static bool is_space(char c) {
    return c == ' ' || c == '\t' || c == '\n' || c == '\r' || c == '\f';
}

// Only where a word starts with the same letter is it compared.
bool word_list_has(const char *list, const char *word) {
    for (const char *at = list; *word && (at = strchr(at, *word)); at++) {
        if (at > list && !is_space(at[-1])) {
            continue;
        }
        size_t same = 0;
        while (word[same] && word[same] == at[same] && !is_space(word[same])) {
            same++;
        }
        if (!word[same] && (!at[same] || is_space(at[same]))) {
            return true;
        }
    }
    return false;
}

bool word_list_next(const char **list, char word[WORD_BYTES]) {
    while (is_space(**list)) {
        ++*list;
    }
    size_t length = 0;
    while ((*list)[length] && !is_space((*list)[length])) {
        length++;
    }
    size_t kept = length < WORD_BYTES ? length : WORD_BYTES - 1;
    memcpy(word, *list, kept);
    word[kept] = '\0';
    *list += length;
    return length > 0;
}
