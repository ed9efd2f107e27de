#include "app/model/page/compositor.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "loop/memory.h"

enum { TRAIL_LENGTH = 36 };

typedef struct {
    draw_list list;
    dom_marks marks;
} frame;

typedef struct {
    page_tracer tracer;
    float shift;           // by the compositor's own animation
    float x[TRAIL_LENGTH]; // the positions that were presented, newest first
    size_t length;
    ll_time moved_at;
} trail;

struct compositor {
    bool on_main_thread;
    frame *painting; // the main thread's alone

    pthread_mutex_t lock;
    frame *committed;
    frame *presented;
    bool has_commit;
    trail trails[PICTURE_TRACERS];
    size_t trail_count;
    float widest;
    bool typing;
    page_dialog dialog;
    dialog_outcome dialog_outcome;
    ll_time vsync, earlier_vsync; // a frame that is on time shows the page as of the earlier

    frame frames[3];
};

compositor *compositor_create(bool on_main_thread) {
    compositor *self = ll_alloc(1, sizeof *self);
    pthread_mutex_init(&self->lock, NULL);
    self->on_main_thread = on_main_thread;
    self->painting = &self->frames[0];
    self->committed = &self->frames[1];
    self->presented = &self->frames[2];
    return self;
}

void compositor_destroy(compositor *self) {
    for (size_t i = 0; i < LL_COUNT(self->frames); i++) {
        draw_list_free(&self->frames[i].list);
        dom_marks_free(&self->frames[i].marks);
    }
    pthread_mutex_destroy(&self->lock);
    free(self);
}

void compositor_add_tracer(compositor *self, const page_tracer *tracer) {
    pthread_mutex_lock(&self->lock);
    if (self->trail_count < PICTURE_TRACERS) {
        self->trails[self->trail_count++].tracer = *tracer;
    }
    pthread_mutex_unlock(&self->lock);
}

static void swap(frame **a, frame **b) {
    frame *first = *a;
    *a = *b;
    *b = first;
}

const draw_list *compositor_paint(compositor *self, dom_document *document) {
    draw_list *list = &self->painting->list;
    if (!dom_paint(document, list, &self->painting->marks)) {
        return NULL;
    }
    float widest = 0;
    for (size_t i = 0; i < list->count; i++) {
        widest = fmaxf(widest, rect_right(list->items[i].rect));
    }
    pthread_mutex_lock(&self->lock);
    swap(&self->painting, &self->committed);
    self->has_commit = true;
    self->widest = fmaxf(self->widest, widest);
    pthread_mutex_unlock(&self->lock);
    return list;
}

static const dom_mark *find_mark(const frame *frame, const char *id) {
    for (size_t i = 0; i < frame->marks.count; i++) {
        if (strcmp(frame->marks.items[i].id, id) == 0) {
            return &frame->marks.items[i];
        }
    }
    return NULL;
}

static bool has_focused_field(const frame *frame) {
    for (size_t i = 0; i < frame->marks.count; i++) {
        if (frame->marks.items[i].editable && frame->marks.items[i].focused) {
            return true;
        }
    }
    return false;
}

static void latch(compositor *self) {
    bool was_focused = has_focused_field(self->presented);
    swap(&self->committed, &self->presented);
    self->has_commit = false;
    // A script may have moved the focus.
    if (has_focused_field(self->presented) != was_focused) {
        self->typing = !was_focused;
    }
}

static void extend_trail(trail *trail, const frame *frame, ll_time vsync) {
    const dom_mark *mark = find_mark(frame, trail->tracer.id);
    if (!mark) {
        return;
    }
    trail->shift = trail->tracer.animate ? trail->tracer.animate(vsync, frame->list.size) : 0;
    float x = rect_center(mark->rect).x + trail->shift;
    if (trail->length == 0 || x != trail->x[0]) {
        memmove(trail->x + 1, trail->x, sizeof trail->x - sizeof x);
        trail->x[0] = x;
        trail->length += trail->length < TRAIL_LENGTH;
        trail->moved_at = vsync;
    }
}

void compositor_show_now(compositor *self) {
    pthread_mutex_lock(&self->lock);
    if (self->has_commit) {
        latch(self);
    }
    pthread_mutex_unlock(&self->lock);
}

void compositor_vsync(void *context, ll_time vsync, ll_frame_outcome outcome) {
    compositor *self = context;
    bool presented = outcome == LL_FRAME_PRESENTED;
    pthread_mutex_lock(&self->lock);
    self->earlier_vsync = self->vsync;
    self->vsync = vsync;
    if (presented && self->has_commit) {
        latch(self);
    }
    for (size_t i = 0; i < self->trail_count && (presented || !self->on_main_thread); i++) {
        extend_trail(&self->trails[i], self->presented, vsync);
    }
    pthread_mutex_unlock(&self->lock);
}

// The way there and the way back lie apart, so that a turn does not blur the spacing.
static void draw_trail(draw_list *list, const trail *trail, rect box, color color) {
    for (size_t age = 1; age < trail->length; age++) {
        bool rightwards = trail->x[age] < trail->x[age - 1];
        float y = rect_center(box).y + (rightwards ? -0.42F : 0.03F) * box.h;
        float opacity = 0.9F - 0.75F * (float)age / TRAIL_LENGTH;
        draw_box(list, (rect){trail->x[age] - 1.5F, y, 3, 0.39F * box.h}, 1.5F,
                 color_fade(color, opacity));
    }
}

void compositor_present(compositor *self, const theme *theme, page_picture *picture) {
    pthread_mutex_lock(&self->lock);
    const draw_list *source = &self->presented->list;
    draw_list *list = &picture->list;
    draw_list_begin(list, source->size, source->background);
    picture->widest = self->widest;
    picture->dialog = self->dialog;
    picture->tracer_count = 0;
    size_t copied = 0;
    for (const trail *trail = self->trails; trail < self->trails + self->trail_count; trail++) {
        const dom_mark *mark = find_mark(self->presented, trail->tracer.id);
        if (!mark || mark->first < copied) {
            continue;
        }
        draw_list_append(list, source, copied, mark->first - copied, (point){0, 0}, 1);
        draw_trail(list, trail, mark->rect, theme->hues[trail->tracer.hue].fill);
        draw_list_append(list, source, mark->first, mark->count, (point){trail->shift, 0}, 1);
        copied = mark->first + mark->count;
        rect box = {mark->rect.x + trail->shift, mark->rect.y, mark->rect.w, mark->rect.h};
        picture->tracers[picture->tracer_count].rect = box;
        picture->tracers[picture->tracer_count++].moved_at = trail->moved_at;
    }
    draw_list_append(list, source, copied, source->count - copied, (point){0, 0}, 1);
    if (copied == 0 && list->count == source->count && !self->on_main_thread) {
        dom_carry_on(&self->presented->marks, list, ll_time_to_ms(self->earlier_vsync));
    }
    pthread_mutex_unlock(&self->lock);
}

bool compositor_element_at(compositor *self, point at, char id[64]) {
    id[0] = '\0';
    pthread_mutex_lock(&self->lock);
    const dom_marks *marks = &self->presented->marks;
    for (const dom_mark *mark = marks->items; mark < marks->items + marks->count; mark++) {
        if (rect_contains(mark->rect, at)) {
            memcpy(id, mark->id, sizeof mark->id);
        }
    }
    pthread_mutex_unlock(&self->lock);
    return id[0] != '\0';
}

static bool presses_field(const frame *frame, const page_input *input) {
    for (size_t i = 0; i < frame->marks.count; i++) {
        const dom_mark *mark = &frame->marks.items[i];
        bool hit = input->target[0] ? strcmp(mark->id, input->target) == 0
                                    : rect_contains(mark->rect, input->at);
        if (hit && mark->editable) {
            return true;
        }
    }
    return false;
}

void compositor_note_input(compositor *self, const page_input *input) {
    pthread_mutex_lock(&self->lock);
    if (input->kind == INPUT_BUTTON && input->parts & INPUT_PRESS) {
        self->typing = presses_field(self->presented, input);
    } else if (page_input_leaves_field(input)) {
        self->typing = false;
    }
    pthread_mutex_unlock(&self->lock);
}

bool compositor_is_typing(compositor *self) {
    pthread_mutex_lock(&self->lock);
    bool typing = self->typing || self->dialog.kind != DIALOG_NONE;
    pthread_mutex_unlock(&self->lock);
    return typing;
}

void compositor_open_dialog(compositor *self, const page_dialog *dialog) {
    pthread_mutex_lock(&self->lock);
    self->dialog = *dialog;
    self->dialog_outcome = DIALOG_OPEN;
    pthread_mutex_unlock(&self->lock);
}

dialog_outcome compositor_dialog_outcome(compositor *self) {
    pthread_mutex_lock(&self->lock);
    dialog_outcome outcome = self->dialog_outcome;
    pthread_mutex_unlock(&self->lock);
    return outcome;
}

void compositor_close_dialog(compositor *self, page_dialog *dialog) {
    pthread_mutex_lock(&self->lock);
    *dialog = self->dialog;
    self->dialog = (page_dialog){0};
    pthread_mutex_unlock(&self->lock);
}

bool compositor_give_to_dialog(compositor *self, const page_input *input) {
    pthread_mutex_lock(&self->lock);
    // The button or key that opened it must still come up in the page.
    bool taken = self->dialog.kind != DIALOG_NONE && input->parts != INPUT_RELEASE;
    if (taken && self->dialog_outcome == DIALOG_OPEN) {
        self->dialog_outcome = dialog_react(&self->dialog, input, self->presented->list.size);
    }
    pthread_mutex_unlock(&self->lock);
    return taken;
}
