// What the timeline's colours mean.
#include "loop/memory.h"
#include "render/views/timeline/rows.h"

static const float SWATCH = 12, SWATCH_GAP = 5, ENTRY_GAP = 15;

typedef struct {
    const char *name;
    color fill;
    bool shown;
} legend_entry;

// Those at the end give way if there is no room.
void paint_legend_row(painter *p, rect row, bool has_frames, bool has_stacks) {
    const legend_entry entries[] = {
        {has_stacks ? "task, your code" : "task", paint_hue(p, HUE_TASK).fill, true},
        {"library", function_fill(p, LL_CODE_LIBRARY), has_stacks},
        {"input", paint_hue(p, HUE_INPUT).fill, has_frames},
        {"microtasks", paint_hue(p, HUE_MICROTASK).fill, true},
        {"rendering", paint_hue(p, HUE_RENDERING).fill, has_frames},
        {"style, layout", paint_hue(p, HUE_LAYOUT).fill, has_frames},
        {"paint, frame", paint_hue(p, HUE_GOOD).fill, has_frames},
        {has_frames ? "over 50 ms, no frame" : "over 50 ms", paint_hue(p, HUE_BAD).fill, true},
        {"built-in", function_fill(p, LL_CODE_BUILT_IN), has_stacks},
    };
    pen pen = pen_muted(p, TEXT_SMALL);
    for (const legend_entry *entry = entries; entry < entries + LL_COUNT(entries); entry++) {
        if (entry->shown && SWATCH + SWATCH_GAP + text_width(p, pen.font, entry->name) <= row.w) {
            draw_box(p->list, rect_middle(rect_cut_left(&row, SWATCH), SWATCH), 3, entry->fill);
            rect_cut_left(&row, SWATCH_GAP);
            paint_word(p, &row, pen, entry->name, ENTRY_GAP);
        }
    }
}
