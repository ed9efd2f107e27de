#include "app/base/word_list.h"

#include <string.h>

// Moves to the next word and gives its length, which is 0 at the end.
static size_t find_word(const char **list) {
    *list += strspn(*list, " ");
    return strcspn(*list, " ");
}

bool word_list_has(const char *list, const char *word) {
    size_t wanted = strlen(word);
    for (size_t length = find_word(&list); length > 0; length = find_word(&list)) {
        if (length == wanted && memcmp(list, word, length) == 0) {
            return true;
        }
        list += length;
    }
    return false;
}

bool word_list_next(const char **list, char word[WORD_BYTES]) {
    size_t length = find_word(list);
    size_t kept = length < WORD_BYTES ? length : WORD_BYTES - 1;
    memcpy(word, *list, kept);
    word[kept] = '\0';
    *list += length;
    return length > 0;
}
