// Real input's way from the compositor, through the input queue, to an element.

#include "app/model/dom/selector.h"
#include "app/model/page/internal.h"
#include "loop/memory.h"

typedef struct {
    ll_input queued;
    page *page;
    page_input input;
} input_job;

static const char *name_of(const page_input *input) {
    bool pressed = input->parts & INPUT_PRESS;
    bool released = input->parts & INPUT_RELEASE;
    switch (input->kind) {
    case INPUT_BUTTON:
        return released ? "click" : "pointerdown";
    case INPUT_KEY:
        return pressed && !released ? "keydown" : "key";
    case INPUT_WHEEL:
        return "wheel";
    default:
        return "pointermove";
    }
}

static bool absorb(ll_input *queued, const ll_input *next_queued) {
    page_input *input = &((input_job *)queued)->input;
    const page_input *next = &((const input_job *)next_queued)->input;
    if (input->kind != next->kind) {
        return false;
    }
    if (queued->continuous) {
        input->at = next->at;
        input->wheel += next->wheel;
        return true;
    }
    bool completes = input->parts == INPUT_PRESS && next->parts == INPUT_RELEASE &&
                     input->at.x == next->at.x && input->at.y == next->at.y &&
                     strcmp(input->key, next->key) == 0;
    if (completes) {
        input->parts |= INPUT_RELEASE;
        queued->job.name = name_of(input);
    }
    return completes;
}

// By its id, or else as the first that a selector matches.
static dom_node *find_named(dom_document *document, const char *name) {
    dom_node *found = dom_find_id(document, name);
    bool unmodelled = false;
    dom_selector *selector = found ? NULL : dom_selector_parse(name, strlen(name), &unmodelled);
    if (!selector) {
        return found;
    }
    dom_node *root = dom_root(document);
    dom_selector_begin_search(document);
    found = root;
    while (found &&
           !(dom_kind_of(found) == DOM_ELEMENT && dom_selector_match(selector, found, NULL))) {
        found = dom_following(found, root);
    }
    dom_selector_free(selector);
    return found;
}

// Points a click that names an element at its middle. Returns what is hit, or NULL if there is
// none.
static dom_node *aim_at_named(page *page, page_input *input) {
    dom_node *named = find_named(page->document, input->target);
    if (!named || !page->has_ruler) {
        return named;
    }
    input->at = rect_center(dom_bounding_rect(named));
    dom_node *hit = dom_hit_test(page->document, input->at);
    return dom_contains(named, hit) ? hit : named;
}

static dom_node *find_target(page *page, page_input *input) {
    if (input->kind == INPUT_KEY) {
        return dom_focused(page->document);
    }
    page_force_layout(page);
    if (input->target[0]) {
        return aim_at_named(page, input);
    }
    input->at = dom_point_under(page->document, input->at);
    return page->has_ruler ? dom_hit_test(page->document, input->at) : NULL;
}

static void deliver(ll_loop *loop, ll_job *job) {
    (void)loop;
    page *page = ((input_job *)job)->page;
    page_input *input = &((input_job *)job)->input;
    dom_node *target = find_target(page, input);
    if (input->target[0] && !target) {
        page_note(page, "cannot click \"%s\": the page has no element with that id or selector",
                  input->target);
        page_set_status(page, STATUS_FAILED);
        return;
    }
    page->setup.content->input(page->self, input, target);
    if (page_input_leaves_field(input)) {
        dom_set_focus(page->document, NULL);
    }
}

static uint64_t gesture_of(page *page, const page_input *input) {
    uint64_t *open = &page->open_gestures[input->kind];
    bool ends_open = input->parts == INPUT_RELEASE && *open;
    uint64_t gesture = ends_open ? *open : ++page->last_gesture;
    *open = input->parts == INPUT_PRESS ? gesture : 0;
    return gesture;
}

bool page_waits_for_answers(const page *page) {
    const page_setup *setup = &page->setup;
    return setup->in_window && !setup->shares_thread &&
           ll_clock_kind_of(page->clock) == LL_CLOCK_REAL;
}

bool page_ask(page *page, page_dialog *dialog) {
    ll_loop *loop = page->loop;
    ll_time deadline =
        page_waits_for_answers(page) ? LL_NEVER : ll_loop_now(loop) + PAGE_ANSWER_TIME;
    compositor_open_dialog(page->compositor, dialog);
    while (compositor_dialog_outcome(page->compositor) == DIALOG_OPEN &&
           ll_loop_now(loop) < deadline && !ll_loop_interrupted(loop)) {
        ll_seat_wait(ll_loop_seat(loop), deadline);
    }
    compositor_close_dialog(page->compositor, dialog);
    return compositor_dialog_outcome(page->compositor) != DIALOG_DISMISSED;
}

void page_post_input(page *page, const page_input *input, ll_time at, bool unmeasured) {
    if (!page->display || !page->setup.content->input || ll_loop_is_quitting(page->loop)) {
        return;
    }
    if (page_waits_for_answers(page) && compositor_give_to_dialog(page->compositor, input)) {
        ll_seat_wake(ll_loop_seat(page->loop));
        return;
    }
    compositor_note_input(page->compositor, input);
    input_job *job = ll_alloc(1, sizeof *job);
    job->page = page;
    job->input = *input;
    job->queued = (ll_input){
        .job = {.run = deliver, .release = ll_job_free, .name = name_of(input)},
        .at = at,
        .gesture = gesture_of(page, input),
        .continuous = input->kind == INPUT_MOVE || input->kind == INPUT_WHEEL,
        .unmeasured = unmeasured,
        .absorb = absorb,
    };
    ll_post_input(page->loop, &job->queued);
}

bool page_is_typing(page *page) {
    return compositor_is_typing(page->compositor);
}

bool page_element_at(page *page, point at, char id[64]) {
    return compositor_element_at(page->compositor, at, id);
}
