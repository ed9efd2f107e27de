// After CSS Animations 1, sections 3 and 4.
#include "app/model/dom/style/animation.h"

#include <string.h>

#include "app/base/word_list.h"
#include "app/model/dom/style/variables.h"
#include "loop/memory.h"

// In the order in which the shorthand's words are tried.
typedef enum { DURATION, EASING, DELAY, ITERATIONS, DIRECTION, FILL, PLAY_STATE, NAME } longhand;

enum { MAX_ANIMATIONS = 32 }; // in one list

static const struct {
    const char *name, *initial, *keywords;
} longhands[ANIMATION_LONGHANDS] = {
    {"animation-duration", "0s", ""},
    {"animation-timing-function", "ease", ""},
    {"animation-delay", "0s", ""},
    {"animation-iteration-count", "1", "infinite"},
    {"animation-direction", "normal", "normal reverse alternate alternate-reverse"},
    {"animation-fill-mode", "none", "none forwards backwards both"},
    {"animation-play-state", "running", "running paused"},
    {"animation-name", "none", ""},
};

// One item of each list.
typedef struct {
    css_span name;
    dom_timing timing;
    css_easing easing;
    int is_paused;
} row;

static bool is_shorthand(const css_declaration *declaration) {
    return strcmp(declaration->name, "animation") == 0;
}

void animation_cascade_add(animation_cascade *self, const css_declaration *declaration,
                           uint64_t weight) {
    for (int i = 0; i < ANIMATION_LONGHANDS && declaration->name && declaration->name[0] == 'a';
         i++) {
        bool sets = is_shorthand(declaration) || strcmp(declaration->name, longhands[i].name) == 0;
        if (sets && weight >= self->weights[i]) {
            self->weights[i] = weight;
            self->winners[i] = declaration;
        }
    }
}

// ---- Reading the lists

static bool parse_keyword(longhand which, css_span text, int *index) {
    char word[WORD_BYTES];
    const char *rest = longhands[which].keywords;
    for (int i = 0; word_list_next(&rest, word); i++) {
        if (css_span_is(text, word)) {
            *index = i;
            return true;
        }
    }
    return false;
}

// Changes the row only if the text is valid.
static bool parse_item(longhand which, css_span text, row *into) {
    row read = *into;
    float count = INFINITY;
    bool valid = true;
    switch (which) {
    case DURATION:
        valid = css_parse_time(text, &read.timing.duration, NULL) && read.timing.duration >= 0;
        break;
    case EASING:
        valid = css_parse_easing(text, &read.easing, NULL);
        break;
    case DELAY:
        valid = css_parse_time(text, &read.timing.delay, NULL);
        break;
    case ITERATIONS:
        valid =
            css_span_is(text, "infinite") || (css_parse_number(text, &count, NULL) && count >= 0);
        read.timing.iterations = count;
        break;
    case DIRECTION:
        valid = parse_keyword(which, text, &read.timing.direction);
        break;
    case FILL:
        valid = parse_keyword(which, text, &read.timing.fill);
        break;
    case PLAY_STATE:
        valid = parse_keyword(which, text, &read.is_paused);
        break;
    case NAME:
        read.name = text;
    }
    *into = valid ? read : *into;
    return valid;
}

// Each of the shorthand's words goes to the first longhand that takes it and has none yet.
static css_span word_for(longhand wanted, css_span item) {
    unsigned taken = 0;
    row scratch = {0};
    for (css_span word; (word = css_take(&item, DOM_SPACE)).length > 0;) {
        longhand which = 0;
        while (which < NAME && (taken & 1U << which || !parse_item(which, word, &scratch))) {
            which++;
        }
        if (which == wanted) {
            return word;
        }
        taken |= 1U << which;
    }
    return css_span_of(longhands[wanted].initial);
}

// The list of names leads, and shorter ones repeat. Returns how many rows there are.
static size_t read_rows(dom_node *element, const animation_cascade *cascade,
                        row rows[MAX_ANIMATIONS], css_writer *names) {
    size_t count = MAX_ANIMATIONS;
    for (int which = NAME; which >= 0; which--) {
        const css_declaration *winner = cascade->winners[which];
        css_writer other;
        css_writer *list = which == NAME ? names : &other;
        css_write_begin(list);
        css_substitute(element, css_span_of(winner ? winner->text : ""), list);
        css_span rest = css_span_of(list->text);
        for (size_t i = 0; i < count; i++) {
            if (rest.length == 0 && which == NAME) {
                count = i;
                break;
            }
            rest = rest.length > 0 ? rest : css_span_of(list->text);
            css_span item = css_take(&rest, ",");
            item = winner && is_shorthand(winner) ? word_for((longhand)which, item) : item;
            if (!parse_item((longhand)which, item, &rows[i])) {
                parse_item((longhand)which, css_span_of(longhands[which].initial), &rows[i]);
            }
        }
    }
    return count;
}

static void add_block(animation_cascade *cascade, const css_block *block, uint32_t match) {
    for (size_t i = 0; i < block->count && match > 0; i++) {
        animation_cascade_add(cascade, &block->items[i], css_weight(&block->items[i], match));
    }
}

static const css_declaration *winner_for(dom_node *element, longhand which) {
    const css_sheet *sheet = &element->document->sheet;
    animation_cascade cascade = {0};
    for (const css_rule *rule = sheet->rules; rule < sheet->rules + sheet->count; rule++) {
        add_block(&cascade, &rule->block, dom_selector_match(rule->selector, element, NULL));
    }
    add_block(&cascade, &element->inline_style, CSS_INLINE);
    return cascade.winners[which];
}

bool css_write_computed_animation(dom_node *element, const char *name, css_writer *out) {
    longhand which = 0;
    while (strcmp(name, longhands[which].name) != 0) {
        if (which++ == NAME) {
            return false;
        }
    }
    const css_declaration *winner = winner_for(element, which);
    css_writer list;
    css_substitute(element, css_span_of(winner ? winner->text : longhands[which].initial), &list);
    for (css_span rest = css_span_of(list.text); rest.length > 0;) {
        css_span item = css_take(&rest, ",");
        item = winner && is_shorthand(winner) ? word_for(which, item) : item;
        double ms = 0;
        if ((which == DURATION || which == DELAY) && css_parse_time(item, &ms, NULL)) {
            css_write(out, "%gs", ms / 1000);
        } else {
            css_write_span(out, item);
        }
        css_write_text(out, rest.length > 0 ? ", " : "");
    }
    return true;
}

// ---- Starting and cancelling

static void take_row(dom_animation *animation, const row *from) {
    dom_playback *playback = &animation->clock.playback;
    double time = dom_animation_time(animation);
    bool was_paused = isnan(playback->start) && !playback->is_pending;
    animation->clock.timing = from->timing;
    animation->easing = from->easing;
    if (from->is_paused || was_paused) {
        *playback =
            (dom_playback){.start = NAN, .hold = time, .rate = 1, .is_pending = !from->is_paused};
    } else if (!playback->is_pending && time < dom_animation_end(animation)) {
        playback->hold = NAN; // it may have ended, and been made longer
    }
}

void css_update_animations(dom_node *element, const animation_cascade *cascade, bool is_rendered) {
    row rows[MAX_ANIMATIONS];
    css_writer names;
    size_t count = 0;
    if (is_rendered && cascade->winners[NAME]) {
        memset(rows, 0, sizeof rows);
        count = read_rows(element, cascade, rows, &names);
    }
    const css_sheet *sheet = &element->document->sheet;
    bool is_running[MAX_ANIMATIONS] = {false};
    dom_animation *next = NULL;
    for (dom_animation *each = css_animations_of(element); each && each->name; each = next) {
        next = each->next;
        size_t i = 0;
        while (i < count && (is_running[i] || !css_span_equals(rows[i].name, each->name))) {
            i++;
        }
        if (i < count && css_sheet_keyframes(sheet, rows[i].name)) {
            is_running[i] = true;
            take_row(each, &rows[i]);
        } else {
            css_cancel_animation(each);
        }
    }
    for (size_t i = 0; i < count; i++) {
        const css_keyframes *keyframes =
            is_running[i] ? NULL : css_sheet_keyframes(sheet, rows[i].name);
        dom_animation *started =
            keyframes ? css_start_animation(element, rows[i].name, keyframes) : NULL;
        if (started) {
            take_row(started, &rows[i]);
        }
    }
}

// ---- Values

static void add_stop(css_track *track, css_stop stop) {
    // Of two keyframes at one offset, the later counts in CSS.
    bool replaces = track->count > 0 && track->stops[track->count - 1].offset == stop.offset &&
                    stop.offset == 0;
    track->count -= replaces;
    track->stops[track->count++] = stop;
}

// Where no keyframe has the property at 0 or at 1, the element's own value stands.
static css_track *track_for(dom_animation *self, css_property property,
                            const computed_style *style) {
    for (size_t i = 0; i < self->track_count; i++) {
        if (self->tracks[i].property == property) {
            return &self->tracks[i];
        }
    }
    css_track *track = &self->tracks[self->track_count++];
    *track = (css_track){property, ll_alloc(self->keyframes.count + 2, sizeof(css_stop)), 0};
    add_stop(track, (css_stop){0, self->easing, blend_read(style, property)});
    return track;
}

static void compute_tracks(dom_animation *self, const computed_style *style,
                           keyframe_computer *compute, void *context) {
    self->tracks = ll_alloc(CSS_TRANSITION_PROPERTY, sizeof *self->tracks);
    const css_keyframes *frames = &self->keyframes;
    for (const css_keyframe *frame = frames->items; frame < frames->items + frames->count;
         frame++) {
        for (size_t i = 0; i < frame->block.count; i++) {
            const css_declaration *declaration = &frame->block.items[i];
            if (declaration->property < CSS_TRANSITION_PROPERTY && !declaration->important) {
                css_easing easing = frame->has_easing ? frame->easing : self->easing;
                add_stop(track_for(self, declaration->property, style),
                         (css_stop){frame->offset, easing, compute(context, declaration)});
            }
        }
    }
    for (css_track *track = self->tracks; track < self->tracks + self->track_count; track++) {
        if (track->stops[track->count - 1].offset < 1) {
            add_stop(track, (css_stop){1, self->easing, blend_read(style, track->property)});
        }
    }
}

void css_apply_animations(dom_node *element, computed_style *style, keyframe_computer *compute,
                          void *context) {
    const dom_document *document = element->document;
    for (dom_animation *each = css_animations_of(element); each; each = each->next) {
        css_clear_tracks(each);
        double progress = css_clock_position(&each->clock, document->timeline.now).progress;
        if (isnan(progress)) {
            continue;
        }
        compute_tracks(each, style, compute, context);
        blend_context blending = {document->theme, style->color, element->box.size};
        for (const css_track *track = each->tracks; track < each->tracks + each->track_count;
             track++) {
            style_value value = css_track_value(track, progress, &blending);
            blend_write(style, track->property, &value);
            style->moved_or_sized |=
                track->property == CSS_TRANSFORM || track->property <= CSS_FLEX_BASIS;
        }
    }
}
