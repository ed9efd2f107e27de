#include "app/export/image.h"

#include <stdlib.h>

#include "app/base/file_name.h"
#include "render/backend/png_file.h"
#include "render/backend/svg.h"

char *image_check_size(const char *path, pixel_size size) {
    if (pixel_min(size.width, size.height) >= 1 &&
        pixel_max(size.width, size.height) <= IMAGE_LONGEST_SIDE) {
        return NULL;
    }
    char reason[96];
    snprintf(reason, sizeof reason, "it would be %dx%d pixels, and a side must be from 1 to %d",
             size.width, size.height, IMAGE_LONGEST_SIDE);
    return output_error(path, reason);
}

char *image_check_format(const char *path, pixel_size size) {
    if (!name_has_any_extension(path, ".png .svg") && !name_lacks_extension(path)) {
        return output_error(path, "a picture's name must end in .png or .svg");
    }
    return image_check_size(path, size);
}

char *image_check(const char *path, pixel_size size) {
    char *first = name_with_number(path, 1);
    char *error = image_check_format(path, size);
    error = error ? error : output_check(first);
    free(first);
    return error;
}

static bool write_png(FILE *file, const draw_list *list, pixel_size size, fonts *fonts) {
    canvas *canvas = canvas_create(fonts);
    canvas_frame frame = canvas_draw(canvas, list, size);
    bool encoded = png_file_write(file, frame.pixels, size, list->background.a < 0xff);
    canvas_destroy(canvas);
    return encoded;
}

char *image_write(output *output, const draw_list *list, pixel_size size, fonts *fonts) {
    char *error = image_check_format(output->path, size);
    if (error) {
        return error;
    }
    const char *no_fonts = fonts_check(fonts);
    if (no_fonts) {
        return output_error(output->path, no_fonts);
    }
    if (name_has_extension(output->path, ".svg")) {
        svg_write(output->file, list, size, fonts);
        return NULL;
    }
    return write_png(output->file, list, size, fonts) ? NULL
                                                      : output_error(output->path, "libpng failed");
}

char *image_save(const char *path, const draw_list *list, pixel_size size, fonts *fonts) {
    output picture = {0};
    char *error = output_open(&picture, path);
    error = error ? error : image_write(&picture, list, size, fonts);
    error = error ? error : output_commit(&picture);
    output_discard(&picture);
    return error;
}
