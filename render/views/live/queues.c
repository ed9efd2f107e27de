#include "render/views/live/queues.h"

#include "render/views/timeline/rows.h"

rect paint_row_name(painter *p, rect row, const char *name) {
    paint_text(p, rect_cut_left(&row, 104), pen_of(FACE_SANS, TEXT_BODY, p->theme->muted), name);
    return row;
}

void paint_running_row(painter *p, rect row, const ll_status *status) {
    if (status->depth == 0) {
        paint_text(p, row, pen_of(FACE_MONO, TEXT_SMALL, p->theme->muted), "nothing");
        return;
    }
    // The innermost span matters most, so the outer ones give way.
    size_t first = status->depth - 1;
    float width = chip_width(p, span_name(&status->open[first]).text, true);
    for (; first > 0; first--) {
        width += chip_width(p, span_name(&status->open[first - 1]).text, true) + 6;
        if (width > row.w) {
            break;
        }
    }
    for (const ll_span *span = status->open + first; span < status->open + status->depth; span++) {
        paint_chip(p, &row, span_hue(span), true, span_name(span).text);
    }
}

void paint_queue_row(painter *p, rect row, const ll_status *status, hue hue, const ll_queue *queues,
                     size_t count) {
    label names[LL_STATUS_LISTED + 1];
    size_t listed = 0;
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        const ll_status_queue *queue = &status->queues[queues[i]];
        for (size_t k = 0; k < queue->listed && listed < LL_STATUS_LISTED && listed == total + k;
             k++) {
            names[listed++] = label_of("%s", queue->jobs[k].name ? queue->jobs[k].name : "task");
        }
        total += queue->count;
        if (queues[i] == LL_QUEUE_MICROTASK && status->engine_jobs && listed == total) {
            names[listed++] = label_of("promise jobs");
            total++;
        }
    }
    paint_chips(p, row, hue, names, listed, total);
}

void paint_waiting_row(painter *p, rect row, const ll_status *status) {
    const ll_status_queue *waiting = &status->waiting;
    label names[LL_STATUS_LISTED];
    for (size_t i = 0; i < waiting->listed; i++) {
        const ll_status_job *job = &waiting->jobs[i];
        const char *name = job->name ? job->name : "timer";
        ll_time left = job->ready_at - status->now;
        names[i] = left > 0 ? label_of("%s in %s", name,
                                       label_duration((left + LL_MS - 1) / LL_MS * LL_MS).text)
                            : label_of("%s, held", name);
    }
    paint_chips(p, row, HUE_NEUTRAL, names, waiting->listed, waiting->count);
}
