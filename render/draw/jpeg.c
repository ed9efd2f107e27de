#include "render/draw/jpeg.h"

#include <setjmp.h>
#include <stdio.h>

// It needs stdio.h before it.
#include <jpeglib.h>

enum { MOST_PIXELS = 7680 * 4320, MOST_SHRINKING = 8 };

typedef struct {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    jmp_buf on_failure;
    bitmap *picture;
} decoder;

static void fail(j_common_ptr jpeg) {
    longjmp(((decoder *)jpeg)->on_failure, 1);
}

// A level below 0 reports damage, which the library would paint over in grey.
static void fail_on_damage(j_common_ptr jpeg, int level) {
    if (level < 0) {
        fail(jpeg);
    }
}

static void read_rows(decoder *self, int least_height) {
    struct jpeg_decompress_struct *jpeg = &self->jpeg;
    jpeg_read_header(jpeg, TRUE);
    if ((uint64_t)jpeg->image_width * jpeg->image_height > MOST_PIXELS) {
        return;
    }
    while (least_height > 0 && jpeg->scale_denom < MOST_SHRINKING &&
           jpeg->image_height / (jpeg->scale_denom * 2) >= (unsigned)least_height) {
        jpeg->scale_denom *= 2;
    }
    jpeg->out_color_space = JCS_EXT_BGRA;
    jpeg_start_decompress(jpeg);
    self->picture = bitmap_create((int)jpeg->output_width, (int)jpeg->output_height);
    while (self->picture && jpeg->output_scanline < jpeg->output_height) {
        uint32_t *row = self->picture->pixels + (size_t)jpeg->output_scanline * jpeg->output_width;
        jpeg_read_scanlines(jpeg, &(JSAMPROW){(JSAMPROW)row}, 1);
    }
}

// The decoder lives in the caller, since a jump leaves this function's own variables undefined.
static void decode(decoder *self, const void *bytes, size_t length, int least_height) {
    if (setjmp(self->on_failure)) {
        bitmap_release(self->picture);
        self->picture = NULL;
        return;
    }
    jpeg_create_decompress(&self->jpeg);
    jpeg_mem_src(&self->jpeg, bytes, length);
    read_rows(self, least_height);
}

bitmap *jpeg_decode(const void *bytes, size_t length, int least_height) {
    decoder self = {0};
    self.jpeg.err = jpeg_std_error(&self.errors);
    self.errors.error_exit = fail;
    self.errors.emit_message = fail_on_damage;
    decode(&self, bytes, length, least_height);
    jpeg_destroy_decompress(&self.jpeg);
    return self.picture;
}

typedef struct {
    struct jpeg_compress_struct jpeg;
    struct jpeg_error_mgr errors;
    jmp_buf on_failure;
} encoder;

static void fail_encoding(j_common_ptr jpeg) {
    longjmp(((encoder *)jpeg)->on_failure, 1);
}

static void encode(encoder *self, FILE *file, const bitmap *bitmap, int quality) {
    if (setjmp(self->on_failure)) {
        return;
    }
    struct jpeg_compress_struct *jpeg = &self->jpeg;
    jpeg_create_compress(jpeg);
    jpeg_stdio_dest(jpeg, file);
    jpeg->image_width = (JDIMENSION)bitmap->width;
    jpeg->image_height = (JDIMENSION)bitmap->height;
    jpeg->input_components = 4;
    jpeg->in_color_space = JCS_EXT_BGRA;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, quality, TRUE);
    jpeg->optimize_coding = TRUE;
    jpeg_start_compress(jpeg, TRUE);
    while (jpeg->next_scanline < jpeg->image_height) {
        const uint32_t *row = bitmap->pixels + (size_t)jpeg->next_scanline * jpeg->image_width;
        jpeg_write_scanlines(jpeg, &(JSAMPROW){(JSAMPROW)row}, 1);
    }
    jpeg_finish_compress(jpeg);
}

void jpeg_write(FILE *file, const bitmap *bitmap, int quality) {
    encoder self = {0};
    self.jpeg.err = jpeg_std_error(&self.errors);
    self.errors.error_exit = fail_encoding;
    encode(&self, file, bitmap, quality);
    jpeg_destroy_compress(&self.jpeg);
}
