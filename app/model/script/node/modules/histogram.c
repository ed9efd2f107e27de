// monitorEventLoopDelay(): the times between firings of a timer that does not keep the loop alive.
// So an idle loop reads as the resolution, and the first firing only sets the baseline.
#include <math.h>
#include <stdlib.h>

#include "app/model/script/node/modules/modules.h"

enum { DEFAULT_RESOLUTION = 10, EMPTY_PERCENTILE = 511 };

typedef struct {
    bind_object object;
    ll_job job; // holds a reference while the loop has it
    ll_time resolution;
    ll_time last; // negative before the first firing
    bool is_enabled;
    double *samples; // in nanoseconds
    size_t count;
    size_t capacity;
    bool is_sorted;
} histogram;

static histogram *histogram_of(ll_job *job) {
    return (histogram *)((char *)job - offsetof(histogram, job));
}

static void add_sample(histogram *self, double sample) {
    size_t had = self->capacity;
    self->samples = ll_reserve(self->samples, &self->capacity, self->count + 1, sizeof(double));
    engine_account(self->object.engine, (ptrdiff_t)((self->capacity - had) * sizeof(double)));
    self->samples[self->count++] = sample;
    self->is_sorted = false;
}

static void take_sample(ll_loop *loop, ll_job *job) {
    histogram *self = histogram_of(job);
    ll_time now = ll_loop_now(loop);
    if (self->last >= 0) {
        add_sample(self, (double)(now - self->last));
    }
    self->last = now;
}

static void release(ll_job *job) {
    bind_release(histogram_of(job));
}

static JSValueConst enable(scope *s) {
    histogram *self = s->data;
    if (self->is_enabled == s->magic) {
        return JS_FALSE;
    }
    self->is_enabled = s->magic;
    if (self->is_enabled) {
        self->last = -1;
        self->job = (ll_job){
            .run = take_sample, .release = release, .name = "loop delay monitor", .unref = true};
        JS_DupValue(s->js, s->self);
        ll_node_set_interval(node_of(s)->loop, &self->job, self->resolution);
    } else {
        ll_loop_cancel(node_of(s)->loop, &self->job);
    }
    return JS_TRUE;
}

static JSValueConst reset(scope *s) {
    histogram *self = s->data;
    self->count = 0;
    self->last = -1;
    return JS_UNDEFINED;
}

static int compare_samples(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double sample_at(histogram *self, double percent) {
    if (!self->is_sorted) {
        qsort(self->samples, self->count, sizeof(double), compare_samples);
        self->is_sorted = true;
    }
    return self->samples[(size_t)fmax(round(percent / 100 * (double)self->count), 1) - 1];
}

static JSValueConst percentile(scope *s) {
    histogram *self = s->data;
    double percent = scope_number(s, scope_argument(s, 0));
    if (!(percent > 0 && percent <= 100)) {
        return throw_error(
            s, RANGE_ERROR, "ERR_OUT_OF_RANGE",
            "The value of \"percentile\" is out of range. It must be > 0 && <= 100. Received %g",
            percent);
    }
    return number_value(self->count > 0 ? sample_at(self, percent) : EMPTY_PERCENTILE);
}

static JSValueConst percentiles(scope *s) {
    histogram *self = s->data;
    JSValueConst map = scope_construct(s, engine_builtin(s->engine, BUILTIN_MAP), NO_ARGS);
    for (size_t part = 1; part <= self->count; part *= 2) {
        double percent = 100 - 100 / (double)part;
        scope_invoke(s, map, "set",
                     ARGS(number_value(percent), number_value(sample_at(self, percent))));
    }
    scope_invoke(s, map, "set",
                 ARGS(number_value(100), number_value(self->count > 0 ? sample_at(self, 100) : 0)));
    return map;
}

enum { MINIMUM, MAXIMUM, MEAN, EXCEEDS, DEVIATION, COUNT, FIGURES };

static JSValueConst figure(scope *s) {
    const histogram *self = s->data;
    double count = (double)self->count;
    double figures[FIGURES] = {[MINIMUM] = 0x1p63, [COUNT] = count};
    for (size_t i = 0; i < self->count; i++) {
        figures[MINIMUM] = fmin(figures[MINIMUM], self->samples[i]);
        figures[MAXIMUM] = fmax(figures[MAXIMUM], self->samples[i]);
        figures[MEAN] += self->samples[i];
        figures[DEVIATION] += self->samples[i] * self->samples[i];
    }
    figures[MEAN] = count > 0 ? figures[MEAN] / count : NAN;
    figures[DEVIATION] =
        count > 0 ? sqrt(fmax(figures[DEVIATION] / count - figures[MEAN] * figures[MEAN], 0)) : NAN;
    return number_value(figures[s->magic]);
}

static JSValueConst to_json(scope *s) {
    static const char *const names[] = {"min",    "max",   "mean",       "exceeds",
                                        "stddev", "count", "percentiles"};
    JSValueConst plain = scope_object(s);
    for (size_t i = 0; i < LL_COUNT(names); i++) {
        scope_put(s, plain, names[i], scope_get(s, s->self, names[i]));
    }
    return plain;
}

static JSValueConst describe(scope *s) {
    return scope_format(s, "Histogram %s", scope_inspect(s, to_json(s), NULL));
}

static void finalize(void *data) {
    histogram *self = data;
    engine_account(self->object.engine, -(ptrdiff_t)(self->capacity * sizeof(double)));
    free(self->samples);
}

static const bind_member members[] = {
    METHOD_AS("enable", enable, true),
    METHOD_AS("disable", enable, false),
    METHOD("reset", reset),
    METHOD("percentile", percentile),
    METHOD("toJSON", to_json),
    METHOD("@@" INSPECT_CUSTOM, describe),
    GETTER("min", figure, .magic = MINIMUM),
    GETTER("max", figure, .magic = MAXIMUM),
    GETTER("mean", figure, .magic = MEAN),
    GETTER("exceeds", figure, .magic = EXCEEDS),
    GETTER("stddev", figure, .magic = DEVIATION),
    GETTER("count", figure, .magic = COUNT),
    GETTER("percentiles", percentiles),
    {0},
};

static const bind_class histogram_class = {
    .name = "ELDHistogram",
    .size = sizeof(histogram),
    .finalize = finalize,
    .style = CLASS_SYNTAX,
    .members = members,
};

JSValueConst histogram_monitor(scope *s) {
    expect_options(s, scope_argument(s, 0));
    JSValueConst given = scope_get(s, scope_argument(s, 0), "resolution");
    double resolution =
        optional_integer(s, given, "options.resolution", 1, INT32_MAX, DEFAULT_RESOLUTION);
    histogram *self = class_new(s, &histogram_class);
    if (!self) {
        return JS_UNDEFINED;
    }
    self->resolution = ll_time_from_ms(resolution);
    return value_of(self);
}
