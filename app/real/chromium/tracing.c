// The exact record.
#include <stdlib.h>

#include "app/real/chromium/tab.h"

tab_tracing *tracing_create(void) {
    return NULL;
}

void tracing_destroy(tab_tracing *tracing) {
    free(tracing);
}

void tracing_tick(tab *self) {
    pthread_mutex_lock(&self->lock);
    self->shared.settled_stands = self->shared.stands;
    self->shared.settled_at = tab_read_clock(&self->shared);
    self->shared.is_settling = false;
    tab_update_clock(&self->shared);
    pthread_mutex_unlock(&self->lock);
}

bool tracing_is_ready(const tab *self) {
    return self != NULL;
}

void tracing_note_event(tab *self) {
    (void)self;
}

bool tracing_take_events(tab *self, const char *message, size_t length) {
    return !self && message && length;
}

void tracing_on_complete(tab *self, json_t *params) {
    (void)self;
    (void)params;
}
