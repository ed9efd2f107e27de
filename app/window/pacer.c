#include "app/window/pacer.h"

// In presents that returned a refresh apart.
enum { TRUSTED_STREAK = 8, PROVEN_STREAK = 60 };
enum { MOST_FALSE_ALARMS = 3 };

bool pacer_saw_refresh(pacer *pacer, ll_time began, ll_time returned) {
    ll_time error = returned - pacer->last_return - pacer->refresh;
    ll_time tolerance = pacer->refresh / 12;
    pacer->last_return = returned;
    // A present that is only slow also returns at even intervals, while the clock paces it. Once it
    // is trusted to set the pace itself, it returns early.
    if (pacer->streak >= TRUSTED_STREAK && error < -tolerance) {
        pacer->false_alarms++;
    }
    bool waited = returned - began > pacer->refresh / 4;
    if (!waited || error < -tolerance || error > tolerance) {
        pacer->streak = 0;
    } else if (pacer->streak < PROVEN_STREAK) {
        pacer->streak++;
    }
    if (pacer->streak == PROVEN_STREAK && pacer->false_alarms < MOST_FALSE_ALARMS) {
        pacer->false_alarms = 0;
    }
    return pacer->streak >= TRUSTED_STREAK && pacer->false_alarms < MOST_FALSE_ALARMS;
}
