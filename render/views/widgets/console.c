#include "render/views/widgets/console.h"

#include <stdlib.h>
#include <string.h>

#include "render/views/widgets/paths.h"

static pen line_pen(const painter *p, const ll_log_line *line, float size, bool fresh) {
    static const hue hues[] = {
        [LL_LOG_WARNING] = HUE_TASK, [LL_LOG_ERROR] = HUE_BAD, [LL_LOG_NOTE] = HUE_RENDERING};
    if (line->level == LL_LOG_NOTE) {
        return pen_of(FACE_SANS, fmaxf(TEXT_SMALL, size - 2), paint_hue(p, hues[line->level]).ink);
    }
    bool plain = line->level == LL_LOG_OUTPUT;
    return pen_of(fresh ? FACE_MONO_BOLD : FACE_MONO, size,
                  plain ? p->theme->text : paint_hue(p, hues[line->level]).ink);
}

static bool is_caret(const ll_log_line *line) {
    return line->level != LL_LOG_OUTPUT && strcmp(line->text + strspn(line->text, " \t"), "^") == 0;
}

static bool is_frame_of_node(const ll_log_line *line) {
    return strncmp(line->text, "    at ", strlen("    at ")) == 0 &&
           (strstr(line->text, " node:") || strstr(line->text, "(node:"));
}

// Node's own frames would push an error's message out of sight. So would its line of source and the
// caret under that if they were wrapped, and the caret would point at nothing.
static bool is_left_out(const painter *p, const ll_log_line *lines, size_t count, size_t index,
                        float size, float width) {
    if (is_frame_of_node(&lines[index])) {
        return true;
    }
    size_t caret = index + !is_caret(&lines[index]);
    return caret < count && is_caret(&lines[caret]) &&
           (caret == 0 || text_width(p, (font){FACE_MONO, size}, lines[caret - 1].text) > width);
}

void paint_console(painter *p, rect area, float size, const ll_log_line *lines, size_t count,
                   size_t fresh) {
    float line_height = floorf(size * 1.45F);
    size_t first = count;
    for (float used = 0; first > 0; first--) {
        if (is_left_out(p, lines, count, first - 1, size, area.w)) {
            continue;
        }
        const ll_log_line *line = &lines[first - 1];
        font font = line_pen(p, line, size, first > fresh).font;
        char *text = paths_shortened(line->text);
        float height = line_height * fmaxf(1, (float)text_line_count(p, font, text, area.w));
        free(text);
        if (used > 0 && used + height > area.h) {
            break;
        }
        used += height;
    }
    float fresh_top = area.y;
    for (size_t i = first; i < count; i++) {
        if (!is_left_out(p, lines, count, i, size, area.w)) {
            char *text = paths_shortened(lines[i].text[0] ? lines[i].text : " ");
            paint_paragraph(p, &area, line_pen(p, &lines[i], size, i >= fresh), line_height, text);
            free(text);
        }
        if (i < fresh) {
            fresh_top = area.y;
        }
    }
    // In no hue, since each hue means a queue.
    draw_box(p->list, (rect){area.x - 6, fresh_top, area.w + 12, area.y - fresh_top}, 5,
             color_fade(p->theme->text, 0.1F));
}
