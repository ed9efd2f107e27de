// Finds rows of the table, and names them.
#include <assert.h>
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "app/base/strbuf.h"
#include "app/session/cues/action.h"
#include "loop/memory.h"

const action_row *action_row_at(size_t index) {
    const action_group *group = NULL;
    for (size_t i = 0; (group = action_group_at(i)) && index >= group->count; i++) {
        index -= group->count;
    }
    return group ? &group->rows[index] : NULL;
}

const action_row *action_named(const char *name) {
    const action_row *row = NULL;
    for (size_t i = 0; (row = action_row_at(i)); i++) {
        if (strcasecmp(row->name, name) == 0) {
            break;
        }
    }
    return row;
}

bool action_is(const action *action, const char *name) {
    return strcmp(action->row->name, name) == 0;
}

const char *action_choice(const action_row *row, size_t index) {
    return row->choices ? row->choices[index] : row->choice_at(index);
}

bool action_of_row_for_key(const action_row *row, const char *key, action *found) {
    for (size_t i = 0; i < ACTION_KEYS && row->keys[i].key; i++) {
        if (strcmp(row->keys[i].key, key) == 0) {
            char *error = action_bind(row, row->keys[i].argument, found);
            assert(!error);
            free(error);
            return true;
        }
    }
    return false;
}

bool action_for_key(const char *key, action *found) {
    const action_row *row = NULL;
    for (size_t i = 0; (row = action_row_at(i)); i++) {
        if (!row->claims_keys && action_of_row_for_key(row, key, found)) {
            return true;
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

char *action_placeholder(const action_row *row) {
    if (row->placeholder || row->argument != ARGUMENT_CHOICE) {
        const char *usual = row->argument == ARGUMENT_TIME ? "TIME" : "N";
        return ll_strdup(row->placeholder ? row->placeholder : usual);
    }
    strbuf joined = {0};
    for (size_t i = 0; action_choice(row, i); i++) {
        strbuf_printf(&joined, "%s%s", i > 0 ? "|" : "", action_choice(row, i));
    }
    return joined.data;
}

char *action_synopsis(const action_row *row) {
    if (row->argument == ARGUMENT_NONE) {
        return ll_strdup(row->name);
    }
    char *placeholder = action_placeholder(row);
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
