// V8 takes no sample while the loop sleeps. So a stack lasts until the next sample only within a
// task, and the marks of a profile's time are always read before it.
#include <stdlib.h>

#include "app/real/node/account.h"
#include "app/real/node/program.h"
#include "app/trace/read/cpu_profile.h"

// Samples come late on a busy machine, and stay away during some system calls.
static ll_time end_of_sample(const program *self, ll_time start, ll_time next) {
    ll_time usual = self->run.sample_interval;
    if (next - start <= usual + usual / 2) {
        return next;
    }
    ll_spans tasks = ll_track_read(ll_record_main_track(self->record), 0,
                                   (ll_range){start, start, program_now(self), 0});
    ll_time end = start + usual;
    if (tasks.count > 0 && !tasks.items[0].folded) {
        end = ll_time_max(start, ll_time_min(next, tasks.items[0].end));
    }
    free(tasks.items);
    return end;
}

static void add_sample(program *self, const ll_stack *stack, ll_time start, ll_time next) {
    ll_track *track = ll_record_main_track(self->record);
    ll_track_set_stack(track, start, stack);
    if (!stack) {
        return;
    }
    ll_time end = end_of_sample(self, start, next);
    if (end < next) {
        ll_track_set_stack(track, end, NULL);
    }
    account *account = measure_account(self->measure);
    account_add_sample(account, stack, start, end);
    if (strcmp(stack->function->name, "(garbage collector)") == 0) {
        account->gc += account_part(account, start, end);
        program_lock(self)->gc_time += end - start;
        program_unlock(self);
    }
}

void samples_read(program *self, json_text text) {
    cpu_profile profile = {0};
    for (json_cursor member = json_members(text); json_next_member(&member);) {
        cpu_profile_read_member(&profile, member.key, member.value);
    }
    cpu_profile_resolve(&profile, self->run.functions, self->record, 0);
    for (size_t i = 0; i < profile.count; i++) {
        const cpu_sample *sample = &profile.samples[i];
        const cpu_sample *next = i + 1 < profile.count ? sample + 1 : sample;
        add_sample(self, sample->stack, run_time_of(self, sample->at), run_time_of(self, next->at));
    }
    cpu_profile_free(&profile);
}
