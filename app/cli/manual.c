#include "app/cli/manual.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "app/cli/options.h"
#include "app/session/view.h"
#include "loop/memory.h"

static const char SUMMARY[] = "watch the JavaScript event loop at work";

static const char *const usages[][2] = {
    {"looplab [OPTIONS] [SCRIPT]", "a window, on the real clock"},
    {"looplab run [OPTIONS] [SCRIPT]", "no window, on the virtual clock"},
    {"looplab check [--node] SCRIPT", "whether the model prints what the real engine does"},
    {"looplab [run] tour [CHAPTER]", "a guided talk; the arrow keys go on and back"},
    {"looplab examples", "list the example scripts"},
};

static const char NOTES[] =
    "SCRIPT is a file, an example's name, - for standard input, a web address, or a trace or\n"
    "profile saved by DevTools. Without one, the page is the built-in demo. Two of them with\n"
    "--view compare are before and after. Times are 250ms, 1.5s or 2m. An output named -\n"
    "goes to standard output. Exit status: 0 done, 1 the script or an output failed, 2 wrong\n"
    "usage, 3 a stated limit ended the run.\n";

// The help and the manual page differ only in how they set a heading and an entry.
typedef struct {
    void (*heading)(FILE *out, const char *title);
    void (*entry)(FILE *out, const char *term, const char *meaning);
} typesetter;

static void write_actions(FILE *out, const typesetter *set, const action_group *group) {
    set->heading(out, label_of("Actions: %s", group->title).text);
    for (const action_row *row = group->rows; row < group->rows + group->count; row++) {
        char buffer[32];
        const char *key = action_key_label(row, buffer);
        char *synopsis = action_synopsis(row);
        set->entry(out, synopsis, label_of(*key ? "%s (key %s)" : "%s", row->help, key).text);
        free(synopsis);
    }
}

static void write_tables(FILE *out, const typesetter *set) {
    set->heading(out, "Usage");
    for (size_t i = 0; i < LL_COUNT(usages); i++) {
        set->entry(out, usages[i][0], usages[i][1]);
    }
    set->heading(out, "Options");
    for (const option_row *row = option_rows; row->name; row++) {
        set->entry(
            out, label_of(row->value ? "--%s %s" : "--%s", row->name, option_value(row).text).text,
            row->help);
    }
    for (size_t i = 0; action_group_at(i); i++) {
        write_actions(out, set, action_group_at(i));
    }
    set->heading(out, "Panels of each view");
    for (size_t i = 0; views[i]; i++) {
        label names = label_of("%s", views[i]->panels[0]);
        for (const char *const *panel = views[i]->panels + 1; *panel; panel++) {
            names = label_of("%s, %s", names.text, *panel);
        }
        set->entry(out, views[i]->name, names.text);
    }
    set->heading(out, "Notes");
    fputs(NOTES, out);
}

static void plain_heading(FILE *out, const char *title) {
    fprintf(out, "\n%s\n", title);
}

static void plain_entry(FILE *out, const char *term, const char *meaning) {
    enum { COLUMN = 33 };
    fprintf(out, strlen(term) > COLUMN ? "  %-*s\n%*s%s\n" : "  %-*s%.*s %s\n", COLUMN, term,
            COLUMN + 3, "", meaning);
}

void manual_write_help(FILE *out) {
    fprintf(out, "looplab: %s\n", SUMMARY);
    write_tables(out, &(typesetter){plain_heading, plain_entry});
}

static void roff_heading(FILE *out, const char *title) {
    fputs(".SH \"", out);
    for (; *title; title++) {
        fputc(toupper((unsigned char)*title), out);
    }
    fputs("\"\n", out);
}

static void roff_entry(FILE *out, const char *term, const char *meaning) {
    fputs(".TP\n\\fB", out);
    for (; *term; term++) {
        fprintf(out, *term == '-' ? "\\%c" : "%c", *term);
    }
    fprintf(out, "\\fR\n\\&%s\n", meaning);
}

static void write_man(FILE *out) {
    fprintf(out,
            ".\\\" -*- coding: UTF-8 -*-\n.TH LOOPLAB 1 \"\" \"looplab " LOOPLAB_VERSION
            "\"\n.SH NAME\nlooplab \\- %s\n",
            SUMMARY);
    write_tables(out, &(typesetter){roff_heading, roff_entry});
}

static bool takes_file(const option_row *row) {
    return row->value && strcmp(row->value, "FILE") == 0;
}

// With spaces between; empty if the value is not one of a few words.
static label choices_of(const option_row *row) {
    label words = option_value(row);
    if (!strchr(words.text, '|')) {
        return (label){""};
    }
    for (char *bar = strchr(words.text, '|'); bar; bar = strchr(bar, '|')) {
        *bar = ' ';
    }
    return words;
}

static void write_bash(FILE *out) {
    fputs("_looplab() {\n  local word=${COMP_WORDS[COMP_CWORD]} words=\n  case "
          "${COMP_WORDS[COMP_CWORD - 1]} in\n",
          out);
    for (const option_row *row = option_rows; row->name; row++) {
        if (row->value) {
            fprintf(out, "    --%s) words='%s' ;;\n", row->name, choices_of(row).text);
        }
    }
    fputs("    *) words='run check tour examples", out);
    for (const option_row *row = option_rows; row->name; row++) {
        fprintf(out, " --%s", row->name);
    }
    fputs("' ;;\n  esac\n  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n}\n"
          "complete -o default -F _looplab looplab\n",
          out);
}

static void write_zsh(FILE *out) {
    fputs("#compdef looplab\n_arguments", out);
    for (const option_row *row = option_rows; row->name; row++) {
        fprintf(out, " \\\n  \"*--%s[%s]", row->name, row->help);
        if (row->value) {
            fprintf(out, takes_file(row) ? ":%s:_files" : ":%s:(%s)", row->name,
                    choices_of(row).text);
        }
        fputc('"', out);
    }
    fputs(" \\\n  '*:script:{_files; compadd run check tour examples}'\n", out);
}

static void write_fish(FILE *out) {
    fputs("complete -c looplab -n __fish_use_subcommand -a 'run check tour examples'\n", out);
    for (const option_row *row = option_rows; row->name; row++) {
        fprintf(out, "complete -c looplab -l %s -d \"%s\"", row->name, row->help);
        if (row->value) {
            fprintf(out, takes_file(row) ? " -r" : " -x -a '%s'", choices_of(row).text);
        }
        fputc('\n', out);
    }
}

bool manual_generate(FILE *out, const char *kind) {
    static const struct {
        const char *name;
        void (*write)(FILE *out);
    } kinds[] = {
        {"man", write_man}, {"bash", write_bash}, {"zsh", write_zsh}, {"fish", write_fish}};
    for (size_t i = 0; i < LL_COUNT(kinds); i++) {
        if (strcmp(kinds[i].name, kind) == 0) {
            kinds[i].write(out);
            return true;
        }
    }
    return false;
}
