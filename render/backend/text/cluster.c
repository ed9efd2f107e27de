#include "render/backend/text/cluster.h"

#include <fontconfig/fontconfig.h>

#include "render/draw/hash.h"

enum { REPLACEMENT = 0xfffd, JOINER = 0x200d };

static bool within(uint32_t code, uint32_t first, uint32_t last) {
    return code >= first && code <= last;
}

bool cluster_code_is_selector(uint32_t code) {
    return code == JOINER || within(code, 0xfe00, 0xfe0f) || within(code, 0xe0020, 0xe01ef);
}

static bool is_mark(uint32_t code) {
    bool accent = within(code, 0x300, 0x36f) || within(code, 0x1ab0, 0x1aff) ||
                  within(code, 0x1dc0, 0x1dff) || within(code, 0x20d0, 0x20ff);
    bool thai = code == 0xe31 || within(code, 0xe34, 0xe3a) || within(code, 0xe47, 0xe4e);
    bool hangul_or_kana = within(code, 0x1160, 0x11ff) || within(code, 0x3099, 0x309a);
    bool skin_tone = within(code, 0x1f3fb, 0x1f3ff);
    return accent || thai || hangul_or_kana || skin_tone;
}

static bool is_flag_half(uint32_t code) {
    return within(code, 0x1f1e6, 0x1f1ff);
}

static bool is_invisible(uint32_t code) {
    return code == 0xad || code == 0xfeff || within(code, 0x200b, 0x200f) ||
           within(code, 0x202a, 0x202e) || within(code, 0x2060, 0x206f) ||
           cluster_code_is_selector(code);
}

static uint32_t decode(const char **text, const char *end) {
    FcChar32 code = (unsigned char)**text;
    int length = 1;
    if (code >= 0x80) {
        length =
            FcUtf8ToUcs4((const FcChar8 *)*text, &code, end - *text < 4 ? (int)(end - *text) : 4);
    }
    *text += length > 0 ? length : 1;
    if (within(code, '\t', '\r') || within(code, 0x2028, 0x2029)) {
        return ' ';
    }
    bool control = code < ' ' || within(code, 0x7f, 0x9f);
    bool no_character = within(code, 0xd800, 0xdfff) || within(code, 0xfffe, 0xffff);
    return length <= 0 || control || no_character || code > 0x10ffff ? REPLACEMENT : code;
}

static bool continues(const cluster *so_far, uint32_t code) {
    uint32_t last = so_far->codes[so_far->count - 1];
    return is_mark(code) || cluster_code_is_selector(code) || (last == JOINER && code >= 0x2190) ||
           (so_far->count == 1 && is_flag_half(last) && is_flag_half(code));
}

bool cluster_next(const char **text, const char *end, cluster *next) {
    do {
        if (*text == end) {
            return false;
        }
        next->codes[0] = decode(text, end);
    } while (next->codes[0] >= 0x80 && is_invisible(next->codes[0]));
    next->count = 1;
    while (*text < end && (unsigned char)**text >= 0x80) {
        const char *after = *text;
        uint32_t code = decode(&after, end);
        if (!continues(next, code)) {
            break;
        }
        if (next->count < CLUSTER_CODES) {
            next->codes[next->count++] = code;
        }
        *text = after;
    }
    return true;
}

size_t cluster_to_utf8(const cluster *cluster, char text[CLUSTER_BYTES]) {
    size_t length = 0;
    for (size_t i = 0; i < cluster->count; i++) {
        length += (size_t)FcUcs4ToUtf8(cluster->codes[i], (FcChar8 *)text + length);
    }
    text[length] = '\0';
    return length;
}

uint64_t cluster_key(const cluster *cluster) {
    uint64_t key = cluster->codes[0];
    for (size_t i = 1; i < cluster->count; i++) {
        key = hash_mix(key, cluster->codes[i]);
    }
    return key;
}
