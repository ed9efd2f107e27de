#include "render/views/widgets/console.h"

static pen line_pen(const painter *p, const ll_log_line *line, float size, bool fresh) {
    static const hue hues[] = {[LL_LOG_OUTPUT] = HUE_MICROTASK,
                               [LL_LOG_WARNING] = HUE_TASK,
                               [LL_LOG_ERROR] = HUE_BAD,
                               [LL_LOG_NOTE] = HUE_RENDERING};
    if (line->level == LL_LOG_NOTE) {
        return pen_of(FACE_SANS, fmaxf(TEXT_SMALL, size - 2), paint_hue(p, hues[line->level]).ink);
    }
    bool plain = line->level == LL_LOG_OUTPUT && !fresh;
    return pen_of(fresh ? FACE_MONO_BOLD : FACE_MONO, size,
                  plain ? p->theme->text : paint_hue(p, hues[line->level]).ink);
}

void paint_console(painter *p, rect area, float size, const ll_log_line *lines, size_t count,
                   size_t fresh) {
    float line_height = floorf(size * 1.45F);
    size_t first = count;
    for (float used = 0; first > 0; first--) {
        const ll_log_line *line = &lines[first - 1];
        font font = line_pen(p, line, size, first > fresh).font;
        used += line_height * fmaxf(1, (float)text_line_count(p, font, line->text, area.w));
        if (used > area.h && first < count) {
            break;
        }
    }
    for (size_t i = first; i < count; i++) {
        const char *text = lines[i].text[0] ? lines[i].text : " ";
        paint_paragraph(p, &area, line_pen(p, &lines[i], size, i >= fresh), line_height, text);
    }
}
