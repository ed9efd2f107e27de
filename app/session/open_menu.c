#include "app/session/open_menu.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#include "app/session/cues/assets.h"
#include "loop/memory.h"
#include "render/draw/utf8.h"

enum { MOST_RECOVERED = 5, MOST_FILTER_BYTES = 60 };

static void add(open_menu *self, open_choice choice) {
    LL_APPEND(self->choices, self->count, self->capacity, choice);
}

static void add_example(void *self, script_rules rules, const char *name, const char *summary) {
    const char *group = rules == SCRIPT_NODE ? "Examples of Node" : "Examples of the browser";
    add(self, (open_choice){{label_of("%s", name), label_of("%s", summary), group},
                            OPEN_EXAMPLE,
                            .file = ll_strdup(name)});
}

static time_t time_of(const open_choice *choice) {
    struct stat status;
    return stat(choice->file, &status) == 0 ? status.st_mtime : 0;
}

static int newest_first(const void *a, const void *b) {
    return (time_of(a) < time_of(b)) - (time_of(a) > time_of(b));
}

static void add_recovered(open_menu *self) {
    size_t first = self->count;
    for (script_rules rules = SCRIPT_BROWSER; rules <= SCRIPT_NODE; rules++) {
        char *path = draft_recovery_folder(rules);
        DIR *folder = opendir(path);
        for (const struct dirent *entry; folder && (entry = readdir(folder));) {
            if (entry->d_name[0] != '.') {
                add(self,
                    (open_choice){{label_of("%s", entry->d_name), .group = "Left unsaved earlier"},
                                  OPEN_RECOVERED,
                                  rules,
                                  .file = ll_format("%s/%s", path, entry->d_name)});
            }
        }
        if (folder) {
            closedir(folder);
        }
        free(path);
    }
    qsort(self->choices + first, self->count - first, sizeof *self->choices, newest_first);
    while (self->count > first + MOST_RECOVERED) {
        free(self->choices[--self->count].file);
    }
    for (open_choice *choice = self->choices + first; choice < self->choices + self->count;
         choice++) {
        time_t when = time_of(choice);
        strftime(choice->item.detail.text, sizeof choice->item.detail.text, "%Y-%m-%d %H:%M",
                 localtime_r(&when, &(struct tm){0}));
    }
}

open_menu *open_menu_create(draft *const *drafts, size_t count) {
    open_menu *self = ll_alloc(1, sizeof *self);
    const char *group = "Your own";
    add(self,
        (open_choice){{label_of("empty page"), label_of("Type a script for the browser."), group},
                      OPEN_EMPTY,
                      SCRIPT_BROWSER});
    add(self,
        (open_choice){{label_of("empty for Node"), label_of("Type one by Node's rules."), group},
                      OPEN_EMPTY,
                      SCRIPT_NODE});
    for (size_t i = 0; i < count; i++) {
        if (draft_is_unsaved(drafts[i])) {
            add(self, (open_choice){{label_of("%s", draft_title(drafts[i])),
                                     label_of("Your unsaved edit."), group},
                                    OPEN_DRAFT,
                                    .draft = drafts[i]});
        }
    }
    add_recovered(self);
    assets_visit_examples(add_example, self);
    return self;
}

void open_menu_destroy(open_menu *self) {
    if (!self) {
        return;
    }
    for (size_t i = 0; i < self->count; i++) {
        free(self->choices[i].file);
    }
    free(self->choices);
    strbuf_free(&self->filter);
    free(self);
}

static bool matches(const open_menu *self, const open_choice *choice) {
    const char *filter = strbuf_text(&self->filter);
    return strcasestr(choice->item.name.text, filter) ||
           strcasestr(choice->item.detail.text, filter);
}

const open_choice *open_menu_choice(const open_menu *self, size_t index) {
    for (const open_choice *choice = self->choices; choice < self->choices + self->count;
         choice++) {
        if (matches(self, choice) && index-- == 0) {
            return choice;
        }
    }
    return NULL;
}

void open_menu_move(open_menu *self, int steps) {
    for (; steps < 0 && self->chosen > 0; steps++) {
        self->chosen--;
    }
    for (; steps > 0 && open_menu_choice(self, self->chosen + 1); steps--) {
        self->chosen++;
    }
}

void open_menu_type(open_menu *self, const char *text) {
    strbuf *filter = &self->filter;
    if (!*text && filter->length > 0) {
        strbuf_truncate(filter, utf8_character_start(filter->data, filter->length - 1));
    } else if (filter->length + strlen(text) <= MOST_FILTER_BYTES) {
        strbuf_add(filter, text);
    }
    // A name is more likely meant than a word of a description.
    const open_choice *choice = NULL;
    self->chosen = 0;
    for (size_t i = 0; (choice = open_menu_choice(self, i)); i++) {
        if (strncasecmp(choice->item.name.text, strbuf_text(filter), filter->length) == 0) {
            self->chosen = i;
            break;
        }
    }
}

void open_menu_draw(open_menu *self, painter *p, rect area) {
    menu_item *items = ll_alloc(self->count, sizeof *items);
    menu menu = {"Open", strbuf_text(&self->filter), items, 0, self->chosen};
    for (const open_choice *choice = self->choices; choice < self->choices + self->count;
         choice++) {
        if (matches(self, choice)) {
            items[menu.count++] = choice->item;
        }
    }
    self->hovered = paint_menu(p, area, &menu);
    free(items);
}
