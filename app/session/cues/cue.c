#include "app/session/cues/cue.h"

#include <stdlib.h>

#include "loop/memory.h"

void cue_list_add(cue_list *list, ll_time at, const action *action) {
    char *argument = ll_strdup_or_null(action->text);
    LL_PUSH(list, (cue){at, list->count, *action, argument});
    list->items[list->count - 1].action.text = argument;
}

static int by_time(const void *a, const void *b) {
    const cue *left = a;
    const cue *right = b;
    return left->at != right->at ? LL_COMPARE(left->at, right->at)
                                 : LL_COMPARE(left->order, right->order);
}

void cue_list_sort(cue_list *list) {
    if (list->count > 1) {
        qsort(list->items, list->count, sizeof *list->items, by_time);
    }
}

const action *cue_list_find(const cue_list *list, const char *name) {
    for (size_t i = 0; list && i < list->count; i++) {
        if (action_is(&list->items[i].action, name)) {
            return &list->items[i].action;
        }
    }
    return NULL;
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
