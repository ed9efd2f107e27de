// Injected work, which assets/node/work.cjs does and reports on.
#include "app/real/node/program.h"

static json_t *milliseconds(ll_time time) {
    return time == LL_NEVER ? json_null() : json_real(ll_time_to_ms(time));
}

void work_inject(program *self, const subject_command *command) {
    const way_info *way = &ways[command->way];
    ll_time slice = way->sliced ? ll_time_min(command->slice, command->amount) : command->amount;
    ll_work row = {
        .how = way->name, .amount = command->amount, .slice = slice, .start = program_now(self)};
    program_work *work = &self->works[self->work_count++];
    *work = (program_work){++self->last_work_id, ll_record_add_work(self->record, &row)};
    run_send(self, json_pack("{ss sI ss so so}", "type", "work", "id", (json_int_t)work->id, "way",
                             way->name, "amount", milliseconds(row.amount), "slice",
                             milliseconds(slice)));
}

void work_report(program *self, uint64_t id, work_news news, ll_time at, ll_time done) {
    program_work *work = self->works;
    while (work < self->works + self->work_count && work->id != id) {
        work++;
    }
    if (work == self->works + self->work_count) {
        return;
    }
    if (news == WORK_STARTED) {
        ll_record_start_work(self->record, work->row, at);
    } else if (news == WORK_PROGRESSED) {
        ll_record_add_progress(self->record, work->row, done);
    } else {
        ll_record_end_work(self->record, work->row, at, news == WORK_STOPPED);
        *work = self->works[--self->work_count];
        program_lock(self)->works_going--;
        program_unlock(self);
    }
}

void work_stop_all(program *self) {
    run_send(self, json_pack("{ss sI}", "type", "stop", "id", (json_int_t)self->last_work_id));
    while (self->work_count > 0) {
        work_report(self, self->works[0].id, WORK_STOPPED, program_now(self), 0);
    }
}
