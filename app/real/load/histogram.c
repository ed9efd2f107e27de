#include "app/real/load/histogram.h"

#include <math.h>

// Bucket n is centred on e^(n / STEPS) microseconds, so the last is at eight minutes.
static const double STEPS = 120;

void histogram_add(histogram *self, ll_time duration) {
    double bucket = round(STEPS * log(fmax((double)duration / LL_US, 1)));
    self->buckets[(size_t)fmin(bucket, HISTOGRAM_BUCKETS - 1)]++;
    self->count++;
    self->sum += (double)duration;
    self->max = ll_time_max(self->max, duration);
}

static ll_time percentile(const histogram *self, double share) {
    uint64_t rank = (uint64_t)ceil(share * (double)self->count);
    size_t bucket = 0;
    for (uint64_t seen = self->buckets[0]; seen < rank; seen += self->buckets[bucket]) {
        bucket++;
    }
    return ll_time_min((ll_time)(exp((double)bucket / STEPS) * LL_US), self->max);
}

server_spread histogram_spread(const histogram *self) {
    if (self->count == 0) {
        return (server_spread){0};
    }
    return (server_spread){(ll_time)(self->sum / (double)self->count), percentile(self, 0.5),
                           percentile(self, 0.99), self->max};
}
