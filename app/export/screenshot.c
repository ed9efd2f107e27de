#include "app/export/screenshot.h"

#include <stdlib.h>

#include "app/export/image.h"
#include "loop/memory.h"

typedef struct {
    draw_list list;
    pixel_size size;
} screenshot;

static char *write_screenshot(void *data, output *output, fonts *fonts) {
    const screenshot *shot = data;
    return image_write(output, &shot->list, shot->size, fonts);
}

static void release_screenshot(void *data) {
    screenshot *shot = data;
    draw_list_free(&shot->list);
    free(shot);
}

bool screenshot_take(saver *saver, const char *path, const draw_list *list, pixel_size size) {
    screenshot *shot = ll_alloc(1, sizeof *shot);
    shot->size = size;
    draw_list_begin(&shot->list, list->size, list->background);
    draw_list_append(&shot->list, list, 0, list->count, (point){0, 0}, 1);
    path = path ? path : "looplab-%03d.png";
    return saver_add(saver, &(saver_job){path, write_screenshot, release_screenshot, shot});
}
