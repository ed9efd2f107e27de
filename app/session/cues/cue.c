#include "app/session/cues/cue.h"

#include <stdlib.h>

#include "loop/memory.h"

void cue_list_add(cue_list *list, ll_time at, const action *action) {
    list->items = ll_reserve(list->items, &list->capacity, list->count + 1, sizeof *list->items);
    cue *added = &list->items[list->count];
    *added = (cue){at, list->count++, *action, action->text ? ll_strdup(action->text) : NULL};
    added->action.text = added->argument;
}

static int by_time(const void *a, const void *b) {
    const cue *left = a;
    const cue *right = b;
    return left->at != right->at ? (left->at > right->at) - (left->at < right->at)
                                 : (left->order > right->order) - (left->order < right->order);
}

void cue_list_sort(cue_list *list) {
    if (list->count > 1) {
        qsort(list->items, list->count, sizeof *list->items, by_time);
    }
}

void cue_list_truncate(cue_list *list, size_t count) {
    while (list->count > count) {
        free(list->items[--list->count].argument);
    }
}

void cue_list_free(cue_list *list) {
    cue_list_truncate(list, 0);
    free(list->items);
    *list = (cue_list){0};
}
