// Finds rows of the table, and names them.
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "app/session/actions/action.h"
#include "app/views/server/view.h"
#include "loop/memory.h"

extern const action_group work_actions, page_actions, timeline_actions, stage_actions, talk_actions,
    steps_actions;

const action_group *const action_groups[] = {
    &work_actions, &page_actions,  &timeline_actions, &stage_actions,
    &talk_actions, &steps_actions, &server_actions,   NULL,
};

const action_row *action_named(const char *name) {
    for (const action_group *const *group = action_groups; *group; group++) {
        for (size_t i = 0; i < (*group)->count; i++) {
            if (strcasecmp((*group)->rows[i].name, name) == 0) {
                return &(*group)->rows[i];
            }
        }
    }
    return NULL;
}

static const key_binding *binding_in(const action_row *row, const char *key) {
    for (size_t i = 0; i < ACTION_KEYS && row->keys[i].key; i++) {
        if (strcmp(row->keys[i].key, key) == 0) {
            return &row->keys[i];
        }
    }
    return NULL;
}

bool action_for_key(const char *key, action *found) {
    for (const action_group *const *group = action_groups; *group; group++) {
        for (size_t i = 0; i < (*group)->count; i++) {
            const key_binding *binding = binding_in(&(*group)->rows[i], key);
            if (binding) {
                char *error = action_bind(&(*group)->rows[i], binding->argument, found);
                bool bound = !error;
                free(error);
                return bound;
            }
        }
    }
    return false;
}

const char *action_key_label(const action_row *row, char buffer[32]) {
    const char *key = row->keys[0].key;
    if (row->key_label || !key) {
        return row->key_label ? row->key_label : "";
    }
    size_t length = (size_t)snprintf(buffer, 32, "%s", key);
    if (length == 1 || key[length - 2] == '+') {
        buffer[length - 1] = (char)toupper((unsigned char)key[length - 1]);
    }
    return buffer;
}

static char *placeholder_of(const action_row *row) {
    if (row->placeholder || row->argument != ARGUMENT_CHOICE) {
        const char *usual = row->argument == ARGUMENT_TIME ? "TIME" : "N";
        return ll_strdup(row->placeholder ? row->placeholder : usual);
    }
    char *joined = ll_strdup(row->choices[0]);
    for (const char *const *choice = row->choices + 1; *choice; choice++) {
        char *longer = ll_format("%s|%s", joined, *choice);
        free(joined);
        joined = longer;
    }
    return joined;
}

char *action_synopsis(const action_row *row) {
    if (row->argument == ARGUMENT_NONE) {
        return ll_strdup(row->name);
    }
    char *placeholder = placeholder_of(row);
    char *synopsis =
        ll_format(row->flags & ACTION_OPTIONAL ? "%s[=%s]" : "%s=%s", row->name, placeholder);
    free(placeholder);
    return synopsis;
}

const char *const action_directions[] = {"less", "more", NULL};

double action_step(const double *values, size_t count, double from, bool more) {
    for (size_t i = 0; i < count; i++) {
        double value = values[more ? i : count - 1 - i];
        if (more ? value > from : value < from) {
            return value;
        }
    }
    return from;
}
