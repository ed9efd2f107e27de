// The mouse and the keys, on their way into the page, and the live record of what became of them.
//
// A click on a named target needs the page to say where that is, and a frozen page says nothing.
// So targets are also looked for ahead of time, and their last known places serve during a freeze.
#include <stdlib.h>

#include "app/real/chromium/keys.h"
#include "app/real/chromium/tab.h"
#include "loop/clock.h"
#include "loop/memory.h"

enum { MOST_UNDER_WAY = 512 };

#define SEARCH_PERIOD (100 * LL_MS)
#define SEARCH_PATIENCE (12 * LL_MS)
#define DOUBLE_CLICK (400 * LL_MS)
// An input that no frame follows this soon needed none.
#define PAINT_PATIENCE (150 * LL_MS)

typedef struct {
    page_input input;
    bool unmeasured;
    ll_time at;
    double epoch_ms;
} queued_input;

// A button or key going down or up.
typedef struct {
    uint64_t tag, id; // the call's and the record's
    ll_interaction times;
} sent_input;

struct tab_input {
    queued_input queue[TAB_MOST_COMMANDS];
    size_t queued;
    enum { SEARCH_NONE, SEARCH_ASKED, SEARCH_ANSWERED } search; // for the first one's target
    uint64_t search_number;
    ll_time search_began; // in wall time, like the next
    ll_time surveyed_at;
    bool is_surveying;
    json_t *places; // by target: [x, y], why it has none, or null

    sent_input sent[MOST_UNDER_WAY];
    size_t sent_count;
    uint64_t last_tag, gesture;
    bool is_pressed;
    int clicks;
    queued_input last_press;
    double focused_frame; // as observer.js numbers it
};

tab_input *input_create(const subject_setup *setup) {
    tab_input *input = ll_alloc(1, sizeof *input);
    input->places = json_object();
    for (const char *const *target = setup->targets; target && *target; target++) {
        json_object_set_new(input->places, *target, json_null());
    }
    return input;
}

void input_destroy(tab_input *input) {
    json_decref(input->places);
    free(input);
}

// ---- The record

static void publish_waiting(tab *self) {
    ll_status_queue waiting = {0};
    for (size_t i = 0; i < self->input->sent_count; i++) {
        const ll_interaction *times = &self->input->sent[i].times;
        bool ends_gesture =
            strcmp(times->name, "click") == 0 || strcmp(times->name, "keydown") == 0;
        if (ends_gesture && times->started == LL_NEVER && waiting.count++ < LL_STATUS_LISTED) {
            waiting.jobs[waiting.listed++] = (ll_status_job){times->name, times->at, 0};
        }
    }
    pthread_mutex_lock(&self->lock);
    self->shared.inputs = waiting;
    pthread_mutex_unlock(&self->lock);
}

static void forget(tab_input *input, size_t index) {
    input->sent_count--;
    memmove(input->sent + index, input->sent + index + 1,
            (input->sent_count - index) * sizeof *input->sent);
}

static void start(tab *self, sent_input *sent, ll_time at) {
    sent->times.started = at;
    ll_record_start_input(self->record, sent->id, at);
    publish_waiting(self);
}

void input_on_start(tab *self, json_t *report) {
    tab_input *input = self->input;
    for (size_t i = 0; i < input->sent_count && self->time_runs; i++) {
        if (input->sent[i].times.started == LL_NEVER) {
            start(self, &input->sent[i], tab_time_of_epoch(self, json_number_at(report, "at")));
            return;
        }
    }
}

static void on_handled(void *context, const devtools_reply *reply) {
    tab *self = context;
    for (size_t i = 0; i < self->input->sent_count; i++) {
        sent_input *sent = &self->input->sent[i];
        if (sent->tag == reply->tag) {
            sent->times.handled = tab_now(self);
        }
    }
}

// While time stands the record does too, so this is where it learns of the answers.
static void record_answers(tab *self) {
    tab_input *input = self->input;
    for (size_t i = 0; i < input->sent_count; i++) {
        sent_input *sent = &input->sent[i];
        ll_time handled = sent->times.handled;
        if (handled == LL_NEVER) {
            continue;
        }
        if (sent->times.started == LL_NEVER) {
            start(self, sent, handled);
        }
        bool may_need_frame =
            tab_now(self) - handled < PAINT_PATIENCE || heartbeat_load(self) > 0.5;
        ll_record_finish_input(self->record, sent->id, handled, may_need_frame);
        sent->times.painted = handled;
        if (!may_need_frame) {
            forget(input, i--);
        }
    }
}

void input_note_frame(tab *self) {
    tab_input *input = self->input;
    for (size_t i = input->sent_count; i > 0; i--) {
        if (input->sent[i - 1].times.painted != LL_NEVER) {
            forget(input, i - 1); // the record has seen the frame too
        }
    }
}

void input_record_again(tab *self) {
    tab_input *input = self->input;
    ll_time now = tab_now(self);
    for (size_t i = 0; i < input->sent_count; i++) {
        sent_input *sent = &input->sent[i];
        if (sent->times.handled < now) {
            forget(input, i--); // the trace has it
            continue;
        }
        sent->id = ll_record_add_input(self->record, &sent->times);
        if (sent->times.started != LL_NEVER) {
            ll_record_start_input(self->record, sent->id, sent->times.started);
        }
    }
}

bool input_is_waiting(const tab *self) {
    const tab_input *input = self->input;
    return input->queued > 0 ||
           (input->sent_count > 0 && input->sent[input->sent_count - 1].times.handled == LL_NEVER);
}

const char *input_running(const tab *self) {
    for (size_t i = 0; i < self->input->sent_count; i++) {
        const ll_interaction *times = &self->input->sent[i].times;
        if (times->started != LL_NEVER && times->handled == LL_NEVER) {
            return times->name;
        }
    }
    return "task";
}

void input_on_focus(tab *self, json_t *report) {
    self->input->focused_frame = json_number_at(report, "frameId");
    pthread_mutex_lock(&self->lock);
    self->shared.is_playing = json_is_true(json_at(report, "playing"));
    self->shared.is_typing = self->shared.is_playing || json_is_true(json_at(report, "typing"));
    pthread_mutex_unlock(&self->lock);
}

void input_on_blur(tab *self, json_t *report) {
    if (json_number_at(report, "frameId") == self->input->focused_frame) {
        input_on_focus(self, report);
    }
}

// ---- Sending

// With its own time, so that the wait for a target's place counts as the delay that it is.
static void send_event(tab *self, const queued_input *queued, const char *name, json_t *event) {
    tab_input *input = self->input;
    const char *method =
        queued->input.kind == INPUT_KEY ? "Input.dispatchKeyEvent" : "Input.dispatchMouseEvent";
    json_object_set_new(event, "timestamp", json_real(queued->epoch_ms / 1000));
    if (!name || input->sent_count == MOST_UNDER_WAY) {
        tab_call(self, method, event, NULL, 0);
        return;
    }
    sent_input *sent = &input->sent[input->sent_count++];
    sent->times = (ll_interaction){name,     input->gesture, queued->at,        LL_NEVER,
                                   LL_NEVER, LL_NEVER,       queued->unmeasured};
    sent->id = ll_record_add_input(self->record, &sent->times);
    sent->tag = ++input->last_tag;
    tab_call(self, method, event, on_handled, sent->tag);
    publish_waiting(self);
    tracing_note_event(self);
}

static json_t *mouse_event(const tab *self, const page_input *input, const char *type) {
    bool names_button = self->input->is_pressed || input->kind == INPUT_BUTTON;
    float scale = self->conditions.scale;
    return json_pack("{ss sf sf si ss si si}", "type", type, "x", (double)(input->at.x * scale),
                     "y", (double)(input->at.y * scale), "modifiers",
                     keys_modifiers(input->modifiers), "button", names_button ? "left" : "none",
                     "buttons", self->input->is_pressed, "clickCount",
                     input->kind == INPUT_BUTTON ? self->input->clicks : 0);
}

static void count_clicks(tab_input *input, const queued_input *press) {
    const queued_input *last = &input->last_press;
    bool repeats =
        !press->input.target[0] && press->at - last->at < DOUBLE_CLICK &&
        hypotf(press->input.at.x - last->input.at.x, press->input.at.y - last->input.at.y) < 4;
    input->clicks = repeats ? input->clicks % 3 + 1 : 1;
    input->last_press = *press;
}

static void send_button(tab *self, const queued_input *queued) {
    if (queued->input.parts & INPUT_PRESS) {
        count_clicks(self->input, queued);
        self->input->is_pressed = true;
        send_event(self, queued, "pointerdown", mouse_event(self, &queued->input, "mousePressed"));
    }
    if (queued->input.parts & INPUT_RELEASE) {
        self->input->is_pressed = false;
        send_event(self, queued, "click", mouse_event(self, &queued->input, "mouseReleased"));
    }
}

static void send_key(tab *self, const queued_input *queued) {
    if (queued->input.parts & INPUT_PRESS) {
        send_event(self, queued, "keydown", keys_event(&queued->input, true));
    }
    if (queued->input.parts & INPUT_RELEASE) {
        send_event(self, queued, "keyup", keys_event(&queued->input, false));
    }
    if (page_input_leaves_field(&queued->input)) {
        tab_run(self, "leaveField", json_array(), NULL, 0);
        input_on_focus(self, NULL);
    }
}

static void send(tab *self, const queued_input *queued) {
    const page_input *input = &queued->input;
    if (input->parts & INPUT_PRESS) {
        self->input->gesture++;
    }
    if (input->kind == INPUT_BUTTON) {
        send_button(self, queued);
    } else if (input->kind == INPUT_KEY) {
        send_key(self, queued);
    } else if (input->kind == INPUT_MOVE) {
        send_event(self, queued, NULL, mouse_event(self, input, "mouseMoved"));
    } else {
        json_t *event = mouse_event(self, input, "mouseWheel");
        json_object_set_new(event, "deltaX", json_real(0));
        json_object_set_new(event, "deltaY", json_real(input->wheel));
        send_event(self, queued, NULL, event);
    }
}

// ---- Targets

static void on_survey(void *context, const devtools_reply *reply) {
    tab *self = context;
    self->input->is_surveying = false;
    json_object_update_existing(self->input->places, json_at(reply->result, "result.value"));
}

void input_find_targets(tab *self) {
    tab_input *input = self->input;
    if (json_object_size(input->places) > 0 && self->world[0]) {
        input->is_surveying = true;
        input->surveyed_at = ll_wall_now();
        tab_run(self, "locate", json_pack("[Ob]", input->places, false), on_survey, 0);
    }
}

static void on_search(void *context, const devtools_reply *reply) {
    tab *self = context;
    tab_input *input = self->input;
    json_object_update(input->places, json_at(reply->result, "result.value"));
    if (reply->tag == input->search_number) {
        input->search = SEARCH_ANSWERED;
    }
}

// Returns false while the search goes on. Otherwise `*place` is the last that is known of it.
static bool search(tab *self, const char *target, json_t **place) {
    tab_input *input = self->input;
    *place = json_object_get(input->places, target);
    // While the page loads, the target may be yet to come.
    bool asks_again =
        input->search == SEARCH_ANSWERED && !json_is_array(*place) && self->stage != STAGE_LOADED;
    if (input->search == SEARCH_NONE ||
        (asks_again && ll_wall_now() - input->search_began > SEARCH_PATIENCE)) {
        input->search = SEARCH_ASKED;
        input->search_began = ll_wall_now();
        json_t *targets = json_object();
        json_object_set_new(targets, target, json_null());
        tab_run(self, "locate", json_pack("[ob]", targets, true), on_search,
                ++input->search_number);
    }
    if (input->search == SEARCH_ANSWERED) {
        return !asks_again;
    }
    bool is_busy = heartbeat_was_blocked(self, tab_now(self), LL_NEVER) ||
                   ll_wall_now() - input->search_began > SEARCH_PATIENCE;
    return is_busy && json_is_array(*place);
}

// False if it must wait.
static bool send_to_target(tab *self, queued_input *queued) {
    json_t *place = NULL;
    if (!search(self, queued->input.target, &place)) {
        return false;
    }
    self->input->search = SEARCH_NONE;
    self->input->search_number++;
    if (json_is_array(place)) {
        queued->input.at = (point){(float)json_number_value(json_array_get(place, 0)),
                                   (float)json_number_value(json_array_get(place, 1))};
        send(self, queued);
    } else {
        tab_note(self, "cannot click \"%s\": %s", queued->input.target,
                 json_is_string(place) ? json_string_value(place) : "the page did not answer");
        tab_set_status(self, STATUS_FAILED);
    }
    return true;
}

static void send_queued(tab *self) {
    tab_input *input = self->input;
    while (input->queued > 0 && self->world[0]) {
        if (!input->queue[0].input.target[0]) {
            send(self, input->queue);
        } else if (!send_to_target(self, input->queue)) {
            return;
        }
        memmove(input->queue, input->queue + 1, --input->queued * sizeof *input->queue);
    }
}

void input_add(tab *self, const subject_command *command) {
    tab_input *input = self->input;
    if (input->queued < LL_COUNT(input->queue)) {
        input->queue[input->queued++] =
            (queued_input){command->input, command->unmeasured, tab_now(self), tab_epoch_ms()};
    } else if (command->input.parts) {
        tab_note(self, "an input was left out: %zu are waiting for the page", input->queued);
    }
    send_queued(self);
}

void input_tick(tab *self) {
    if (!self->time_runs) {
        return;
    }
    record_answers(self);
    send_queued(self);
    if (!self->input->is_surveying && ll_wall_now() - self->input->surveyed_at > SEARCH_PERIOD) {
        input_find_targets(self);
    }
}
