#include "app/base/word_list.h"

#include <stdint.h>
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

size_t word_list_find_row(const void *rows, size_t count, size_t row_size, const char *word) {
    enum { REMEMBERED = 128 };
    static _Thread_local struct answer {
        const void *rows;
        uint64_t letters;
        size_t row;
    } answers[REMEMBERED];
    uint64_t letters = 0;
    size_t length = 0;
    for (; word[length] && length < sizeof letters; length++) {
        letters = letters << 8 | (unsigned char)word[length];
    }
    uint64_t hash = (letters + count) * UINT64_C(0x9e3779b97f4a7c15);
    struct answer *known = word[length] ? NULL : &answers[(hash >> 40) % REMEMBERED];
    if (known && known->rows == rows && known->letters == letters) {
        return known->row;
    }
    size_t row = 0;
    while (row < count &&
           !word_list_has(*(const char *const *)((const char *)rows + row * row_size), word)) {
        row++;
    }
    if (known) {
        *known = (struct answer){rows, letters, row};
    }
    return row;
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
