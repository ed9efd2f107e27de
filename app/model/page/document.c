// Joins the element tree to the loop's rendering update and to the compositor.
#include "app/model/page/internal.h"

static void ask_for_frame(void *context) {
    page *page = context;
    if (!page->before_paint) {
        ll_request_rendering(page->loop);
    }
}

static void charge_for_work(page *page) {
    ll_loop_charge(page->loop, meter_take(dom_meter(page->document)));
}

// The document is freed when a thread is abandoned, so that must not happen in the middle of these.
static bool update_style(page *page) {
    abandon_forbid();
    bool changed = dom_update_style(page->document);
    abandon_allow();
    return changed;
}

static bool update_layout(page *page) {
    abandon_forbid();
    bool changed = dom_update_layout(page->document, &page->ruler);
    abandon_allow();
    return changed;
}

static void paint(page *page) {
    // Only an interrupted frame, or an observer's last word, leaves anything for these two.
    update_style(page);
    update_layout(page);
    cost_meter *meter = dom_meter(page->document);
    meter_add(meter, COST_PAINTED, meter->counts[COST_BOX] - meter->counts[COST_PAINTED]);
    abandon_forbid();
    const draw_list *picture = compositor_paint(page->compositor, page->document);
    if (page->setup.watcher) {
        page->setup.watcher->painted(page->setup.watcher, picture);
    }
    abandon_allow();
}

static bool render(void *context, ll_render_step step) {
    page *page = context;
    bool is_drawn = page->has_ruler && !ll_loop_is_quitting(page->loop);
    page->before_paint = step != LL_STEP_PAINT;
    bool changed = false;
    switch (step) {
    case LL_STEP_STYLE:
        changed = is_drawn && update_style(page);
        charge_for_work(page);
        return changed;
    case LL_STEP_LAYOUT:
        changed = is_drawn && update_layout(page);
        charge_for_work(page);
        return changed;
    case LL_STEP_PAINT:
        if (is_drawn) {
            paint(page);
        }
        charge_for_work(page);
        return false;
    default:
        return page->setup.content->render && page->setup.content->render(page->self, step);
    }
}

static void task_ended(void *context, const ll_span *task) {
    const page *page = context;
    page->setup.content->task_ended(page->self, task);
}

void page_open_document(page *page) {
    page->document = dom_document_create(page->setup.viewport);
    dom_set_theme(page->document, page->setup.theme);
    dom_on_dirty(page->document, ask_for_frame, page);
    ll_document_hooks hooks = {page, render, page->setup.content->task_ended ? task_ended : NULL};
    ll_set_document(page->loop, &hooks);
}

void page_show_document(page *page) {
    if (page->has_ruler) {
        paint(page);
        meter_take(dom_meter(page->document));
        compositor_show_now(page->compositor);
    }
}

dom_document *page_document(const page *page) {
    return page->document;
}

void page_force_layout(page *page) {
    if (page->has_ruler && dom_needs_layout(page->document)) {
        ll_time began = ll_loop_now(page->loop);
        ll_loop_begin_span(page->loop, LL_SPAN_LAYOUT, "forced layout");
        update_style(page);
        update_layout(page);
        ll_loop_charge(page->loop, FORCED_LAYOUT_COST + meter_take(dom_meter(page->document)));
        ll_loop_end_span(page->loop);
        page->forced_layout_time += ll_loop_now(page->loop) - began;
    }
}

ll_time page_forced_layout_time(const page *page) {
    return page->forced_layout_time;
}

void page_add_tracer(page *page, const page_tracer *tracer) {
    compositor_add_tracer(page->compositor, tracer);
}

void page_present(page *page, const theme *theme, page_picture *picture) {
    compositor_present(page->compositor, theme, picture);
}
