#include "app/window/pacer.h"

enum { CONVINCING_STREAK = 8, PROVEN_STREAK = 60, MOST_STRIKES = 3 };

bool pacer_saw_refresh(pacer *pacer, ll_time began, ll_time returned) {
    ll_time off_beat = returned - pacer->last_return - pacer->refresh;
    ll_time tolerance = pacer->refresh / 12;
    pacer->last_return = returned;
    // A present that is merely slow keeps the beat too, while the clock paces it. Once it is
    // believed and sets the pace itself, it comes early and gives itself away.
    pacer->strikes += pacer->streak >= CONVINCING_STREAK && off_beat < -tolerance;
    bool waited = returned - began > pacer->refresh / 4;
    pacer->streak =
        waited && off_beat >= -tolerance && off_beat <= tolerance ? pacer->streak + 1 : 0;
    if (pacer->streak >= PROVEN_STREAK && pacer->strikes < MOST_STRIKES) {
        pacer->strikes = 0;
    }
    pacer->streak = pacer->streak < PROVEN_STREAK ? pacer->streak : PROVEN_STREAK;
    return pacer->streak >= CONVINCING_STREAK && pacer->strikes < MOST_STRIKES;
}
