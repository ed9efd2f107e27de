#include "loop/record/delay.h"

void ll_delays_add(ll_delays *delays, ll_time stretch) {
    uint64_t bits = (uint64_t)stretch | LL_DELAY_STEPS;
    int doubling = 63 - __builtin_clzll(bits);
    uint64_t step = bits >> (doubling - __builtin_ctz(LL_DELAY_STEPS)) & (LL_DELAY_STEPS - 1);
    uint64_t bucket = (uint64_t)doubling * LL_DELAY_STEPS + step;
    delays->buckets[bucket].count++;
    delays->buckets[bucket].sum += stretch;
    delays->longest = ll_time_max(delays->longest, stretch);
}

ll_time ll_delays_percentile(const ll_delays *delays, double share, ll_time elapsed) {
    if (share >= 1) {
        return delays->longest;
    }
    double allowed_above = (1 - share) * (double)elapsed;
    double count = 0;
    double sum = 0;
    for (int i = LL_DELAY_BUCKETS - 1; i >= 0; i--) {
        double more = (double)delays->buckets[i].count;
        if (more > 0 && sum - count * (double)delays->buckets[i].sum / more > allowed_above) {
            break;
        }
        count += more;
        sum += (double)delays->buckets[i].sum;
    }
    return sum > allowed_above ? (ll_time)((sum - allowed_above) / count) : 0;
}
