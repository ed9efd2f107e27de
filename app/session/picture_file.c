#include "app/session/picture_file.h"

#include <errno.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "app/base/source.h"
#include "loop/memory.h"
#include "render/backend/blend.h"
#include "render/draw/jpeg.h"

enum { MOST_BYTES = 64 << 20, MOST_PIXELS = 7680 * 4320, PROJECTOR_HEIGHT = 2160 };

static bitmap *decode_png(const void *bytes, size_t length) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    bitmap *picture = NULL;
    if (png_image_begin_read_from_memory(&image, bytes, length) &&
        (uint64_t)image.width * image.height <= MOST_PIXELS) {
        picture = bitmap_create((int)image.width, (int)image.height);
    }
    image.format = PNG_FORMAT_RGBA;
    if (!picture || !png_image_finish_read(&image, NULL, picture->pixels, 0, NULL)) {
        png_image_free(&image);
        bitmap_release(picture);
        return NULL;
    }
    for (size_t i = 0; i < (size_t)image.width * image.height; i++) {
        color plain;
        memcpy(&plain, &picture->pixels[i], sizeof plain);
        picture->pixels[i] = blend_premultiply(plain);
    }
    return picture;
}

static void *load_picture(const char *path, size_t *memory, char **error) {
    size_t length = 0;
    char *bytes = source_read_file(path, MOST_BYTES, &length);
    bitmap *picture = NULL;
    if (!bytes) {
        *error = ll_format("%s: %s", path,
                           errno == EFBIG ? "a picture may be at most 64 MB" : strerror(errno));
    } else {
        bool is_png = png_sig_cmp((png_const_bytep)bytes, 0, length < 8 ? length : 8) == 0;
        picture = is_png ? decode_png(bytes, length) : jpeg_decode(bytes, length, PROJECTOR_HEIGHT);
        *error = picture ? NULL
                         : ll_format("%s: this is no PNG or JPEG of up to 33 million pixels", path);
    }
    free(bytes);
    *memory = picture ? (size_t)(picture->width * picture->height) * sizeof *picture->pixels : 0;
    return picture;
}

static void release_picture(void *picture) {
    bitmap_release(picture);
}

const file_loader picture_loader = {load_picture, release_picture};
