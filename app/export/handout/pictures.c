#include "app/export/handout/pictures.h"

#include <jansson.h>
#include <stdlib.h>

#include "app/base/base64.h"
#include "app/base/table.h"
#include "app/export/handout/font_face.h"
#include "loop/memory.h"
#include "render/backend/png_file.h"
#include "render/backend/svg.h"
#include "render/draw/hash.h"
#include "render/draw/jpeg.h"
#include "render/draw/utf8.h"

// Last, since it defines FAR.
#include <zlib.h>

enum { JPEG_QUALITY = 78 };

// Texts, each kept once.
typedef struct {
    json_t *texts;
    table numbers; // of the texts, by fingerprint

} pool;

struct pictures {
    fonts *fonts;
    pool lines, images;
    hb_set_t *characters[FACE_COUNT];
    strbuf slides, frames; // JSON, without the brackets
    pixel_size size;
    uint64_t last_frame;
    size_t pooled_bytes;
};

static void pool_free(pool *pool) {
    json_decref(pool->texts);
    table_release(&pool->numbers, free);
}

// -1 if it is not there.
static json_int_t pool_find(const pool *pool, uint64_t key) {
    const json_int_t *number = table_get(&pool->numbers, key);
    return number ? *number : -1;
}

static json_int_t pool_add(pictures *self, pool *pool, uint64_t key, const char *text,
                           size_t length) {
    json_int_t *number = table_obtain(&pool->numbers, key, sizeof *number);
    *number = (json_int_t)json_array_size(pool->texts);
    json_t *string = json_stringn(text, length);
    json_array_append_new(pool->texts, string ? string : json_string(""));
    self->pooled_bytes += length;
    return *number;
}

pictures *pictures_create(fonts *fonts) {
    pictures *self = ll_alloc(1, sizeof *self);
    *self = (pictures){fonts, {json_array()}, {json_array()}};
    for (size_t i = 0; i < FACE_COUNT; i++) {
        self->characters[i] = hb_set_create();
    }
    return self;
}

void pictures_destroy(pictures *self) {
    for (size_t i = 0; i < FACE_COUNT; i++) {
        hb_set_destroy(self->characters[i]);
    }
    pool_free(&self->lines);
    pool_free(&self->images);
    strbuf_free(&self->slides);
    strbuf_free(&self->frames);
    free(self);
}

static FILE *open_memory(char **bytes, size_t *length) {
    FILE *memory = open_memstream(bytes, length);
    if (!memory) {
        abort(); // as any other want of memory does
    }
    return memory;
}

static bool is_opaque(const bitmap *bitmap) {
    uint32_t all = UINT32_MAX;
    for (size_t i = 0; i < (size_t)bitmap->width * (size_t)bitmap->height; i++) {
        all &= bitmap->pixels[i];
    }
    return all >> 24 == 0xff;
}

static strbuf data_address(const bitmap *bitmap) {
    char *bytes = NULL;
    size_t length = 0;
    FILE *memory = open_memory(&bytes, &length);
    bool is_jpeg = is_opaque(bitmap);
    if (is_jpeg) {
        jpeg_write(memory, bitmap, JPEG_QUALITY);
    } else {
        png_file_write(memory, bitmap->pixels, (pixel_size){bitmap->width, bitmap->height}, true);
    }
    fclose(memory);
    strbuf address = {0};
    strbuf_printf(&address, "data:image/%s;base64,", is_jpeg ? "jpeg" : "png");
    base64_encode(&address, bytes, length);
    free(bytes);
    return address;
}

// The player puts the image in the place of its number.
static void write_image_number(void *context, FILE *file, const bitmap *bitmap) {
    pictures *self = context;
    size_t bytes = (size_t)bitmap->width * (size_t)bitmap->height * sizeof *bitmap->pixels;
    uint64_t key = hash_bytes((uint64_t)bitmap->width, bitmap->pixels, bytes);
    json_int_t number = pool_find(&self->images, key);
    if (number < 0) {
        strbuf address = data_address(bitmap);
        number = pool_add(self, &self->images, key, address.data, address.length);
        strbuf_free(&address);
    }
    fprintf(file, "%lld", (long long)number);
}

static void note_characters(pictures *self, const draw_list *list) {
    for (const draw_item *item = list->items; item < list->items + list->count; item++) {
        if (item->kind == DRAW_TEXT) {
            const char *text = draw_item_text(list, item);
            for (const char *end = text + item->text_length; text < end;) {
                hb_set_add(self->characters[item->font.face], utf8_next_printable(&text, end));
            }
        }
    }
}

// As pairs of numbers: how many lines to skip, which may be fewer than none, and how many to take.
static void add_lines(pictures *self, const char *svg, const char *end) {
    json_int_t next = 0;
    json_int_t taken = 0;
    for (const char *line = svg; line < end; line = strchr(line, '\n') + 1) {
        size_t length = strcspn(line, "\n");
        uint64_t key = hash_bytes(0, line, length);
        json_int_t number = pool_find(&self->lines, key);
        if (number < 0) {
            number = pool_add(self, &self->lines, key, line, length);
        }
        if (number != next || line == svg) {
            if (line != svg) {
                strbuf_printf(&self->frames, ",%lld", (long long)taken);
            }
            strbuf_printf(&self->frames, ",%lld", (long long)(number - next));
            taken = 0;
        }
        next = number + 1;
        taken++;
    }
    strbuf_printf(&self->frames, ",%lld", (long long)taken);
}

uint64_t pictures_add_frame(pictures *self, const draw_list *list, float height, ll_time at) {
    // Twice the units, so that what moves slowly does not jump from one to the next.
    draw_list top = *list;
    top.size.h = height;
    self->size = (pixel_size){(int)ceilf(top.size.w * 2), (int)ceilf(top.size.h * 2)};
    char *svg = NULL;
    size_t length = 0;
    FILE *memory = open_memory(&svg, &length);
    svg_write_elements(memory, &top, self->size, self->fonts,
                       &(svg_linker){write_image_number, self});
    fclose(memory);
    uint64_t fingerprint = hash_bytes(0, svg, length);
    if (fingerprint != self->last_frame || self->frames.length == 0) {
        strbuf_printf(&self->frames, "%s[%lld", self->frames.length ? "," : "",
                      (long long)(at / LL_MS));
        add_lines(self, svg, svg + length);
        strbuf_add(&self->frames, "]");
        note_characters(self, list);
    }
    free(svg);
    return self->last_frame = fingerprint;
}

void pictures_end_slide(pictures *self, bool keeps) {
    if (keeps) {
        strbuf_printf(&self->slides, "%s{\"width\":%d,\"height\":%d,\"frames\":[",
                      self->slides.length ? "," : "", self->size.width, self->size.height);
        strbuf_join(&self->slides, &self->frames);
        strbuf_add(&self->slides, "]}");
    }
    strbuf_truncate(&self->frames, 0);
}

size_t pictures_bytes(const pictures *self) {
    return self->pooled_bytes + self->slides.length + self->frames.length;
}

void pictures_write_fonts(pictures *self, strbuf *css) {
    for (font_face face = 0; face < FACE_COUNT; face++) {
        font_face_embed(css, self->fonts, face, self->characters[face]);
    }
}

static int append_json(const char *bytes, size_t length, void *text) {
    strbuf_append(text, bytes, length);
    return 0;
}

void pictures_write_data(const pictures *self, strbuf *out) {
    strbuf json = {0};
    strbuf_add(&json, "{\"lines\":");
    json_dump_callback(self->lines.texts, append_json, &json, JSON_COMPACT);
    strbuf_add(&json, ",\"images\":");
    json_dump_callback(self->images.texts, append_json, &json, JSON_COMPACT);
    strbuf_add(&json, ",\"slides\":[");
    strbuf_join(&json, &self->slides);
    strbuf_add(&json, "]}");
    uLongf length = compressBound(json.length);
    Bytef *packed = ll_alloc(length, 1);
    compress(packed, &length, (const Bytef *)json.data, json.length);
    base64_encode(out, packed, length);
    free(packed);
    strbuf_free(&json);
}
