#include "app/cli/options.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "app/base/file_name.h"
#include "app/session/view.h"
#include "app/trace/read/profile.h"
#include "loop/memory.h"

enum { FIRST_ROW = 256, MOST_ROWS = 32, SMALLEST_SIDE = 90, LONGEST_SIDE = 8192 };

static char *read_at(options *options, const option_row *row, const char *value) {
    (void)row;
    const char *colon = strchr(value, ':');
    ll_time at = 0;
    const char *wrong = colon ? time_parse(value, (size_t)(colon - value), &at)
                              : "it takes TIME:ACTION, as in 500ms:long=250ms";
    action action;
    char *error = wrong ? ll_strdup(wrong) : action_parse(colon + 1, &action);
    if (!error) {
        cue_list_add(&options->cues, at, &action);
    }
    return error;
}

static char *read_for(options *options, const option_row *row, const char *value) {
    (void)row;
    const char *wrong = time_parse(value, strlen(value), &options->duration);
    return ll_strdup_or_null(wrong);
}

enum { NUMBER_HZ, NUMBER_SCALE, NUMBER_CPU };

static char *read_number(options *options, const option_row *row, const char *value) {
    const struct {
        double *number, least, most;
    } numbers[] = {[NUMBER_HZ] = {&options->hz, 1, 1000},
                   [NUMBER_SCALE] = {&options->scale, 0.25, 8},
                   [NUMBER_CPU] = {&options->cpu, 1, 20}};
    action_row like = {row->name, .argument = ARGUMENT_NUMBER, .least = numbers[row->variant].least,
                       .most = numbers[row->variant].most};
    action read;
    char *error = action_bind(&like, value, &read);
    *numbers[row->variant].number = read.number;
    return error;
}

static char *read_engine(options *options, const option_row *row, const char *value) {
    action read;
    char *error = action_bind(action_named(row->name), value, &read);
    options->engine = (subject_engine)read.choice;
    return error;
}

static char *read_clock(options *options, const option_row *row, const char *value) {
    static const char *const kinds[] = {
        [LL_CLOCK_REAL] = "real", [LL_CLOCK_VIRTUAL] = "virtual", NULL};
    action_row like = {row->name, .argument = ARGUMENT_CHOICE, .choices = kinds};
    action read;
    char *error = action_bind(&like, value, &read);
    options->has_clock = true;
    options->clock = (ll_clock_kind)read.choice;
    return error;
}

static char *read_size(options *options, const option_row *row, const char *value) {
    (void)row;
    char *end = NULL;
    long width = strtol(value, &end, 10);
    long height = *end == 'x' || *end == 'X' ? strtol(end + 1, &end, 10) : 0;
    if (*end || width < SMALLEST_SIDE || height < SMALLEST_SIDE || width > LONGEST_SIDE ||
        height > LONGEST_SIDE) {
        return ll_format("it takes WIDTHxHEIGHT, as in 1920x1080, each from %d to %d",
                         SMALLEST_SIDE, LONGEST_SIDE);
    }
    options->width = (int)width;
    options->height = (int)height;
    return NULL;
}

static char *read_action(options *options, const option_row *row, const char *value) {
    action action;
    char *error = *value ? action_bind(action_named(row->name), value, &action)
                         : ll_strdup("it needs a value");
    if (!error) {
        // A panel belongs to a view, so it comes after, wherever it stood.
        cue_list_add(&options->opening, row->variant, &action);
    }
    return error;
}

enum { FILE_CUES = OUTPUT_COUNT };

static char *read_file(options *options, const option_row *row, const char *value) {
    const char **slot =
        row->variant == FILE_CUES ? &options->cue_file : &options->outputs[row->variant];
    if (*slot || !*value) {
        return ll_strdup(*slot ? "it was given twice" : "it needs a value");
    }
    *slot = value;
    return NULL;
}

static char *read_chapter(options *options, const option_row *row, const char *value) {
    (void)row;
    options->chapter = value;
    return NULL;
}

enum { FLAG_NODE, FLAG_SINGLE_THREAD, FLAG_TRANSPARENT };

static char *read_flag(options *options, const option_row *row, const char *value) {
    (void)value;
    bool *const flags[] = {&options->node, &options->single_thread, &options->transparent};
    *flags[row->variant] = true;
    return NULL;
}

static char *read_command(options *options, const option_row *row, const char *value) {
    options->command = (command)row->variant;
    options->generate = value;
    return NULL;
}

const option_row option_rows[] = {
    {"at", "TIME:ACTION", "do an action at that time; repeatable", read_at, 0},
    {"for", "TIME", "end then, even inside a task, and write the outputs", read_for, 0},
    {"cues", "FILE", "take actions from a cue file", read_file, FILE_CUES},
    {"chapter", "NAME", "give only that chapter of the talk", read_chapter, 0},
    {"node", NULL, "run the script by Node's rules", read_flag, FLAG_NODE},
    {"engine", "model|real", "the exact model, or real Chromium; with --node, real Node",
     read_engine, 0},
    {"cpu", "N", "real Chromium N times slower, as a phone is", read_number, NUMBER_CPU},
    {"hz", "N", "the page's refresh rate (the display's, else 60)", read_number, NUMBER_HZ},
    {"clock", "real|virtual", "real in a window and virtual in run, unless given", read_clock, 0},
    {"single-thread", NULL, "no compositor: the whole window freezes", read_flag,
     FLAG_SINGLE_THREAD},
    {"view", "NAME", "what is drawn", read_action, 0},
    {"panel", "NAME", "one panel of the view, laid out for the whole image", read_action, 1},
    {"span", "FROM..TO", "the time that the timeline shows", read_action, 0},
    {"theme", "dark|light", "the colours", read_action, 0},
    {"size", "WxH", "of the window or image (1280x720)", read_size, 0},
    {"scale", "N", "the image is size times scale", read_number, NUMBER_SCALE},
    {"transparent", NULL, "no background in images and WebM", read_flag, FLAG_TRANSPARENT},
    {"shot", "FILE", "the last picture, as PNG or SVG; with %d, every step or stop", read_file,
     OUTPUT_SHOT},
    {"video", "FILE", "MP4, WebM or GIF, through ffmpeg", read_file, OUTPUT_VIDEO},
    {"trace", "FILE", "a trace for DevTools or Perfetto", read_file, OUTPUT_TRACE},
    {"stats", "FILE", "the figures, as JSON", read_file, OUTPUT_STATS},
    {"steps", "FILE", "the script's steps, as a Markdown table", read_file, OUTPUT_STEPS},
    {"handout", "FILE", "the steps or the talk, as one page for any browser", read_file,
     OUTPUT_HANDOUT},
    {"generate", "man|bash|zsh|fish", "print the manual page or shell completions", read_command,
     COMMAND_GENERATE},
    {"help", NULL, "print this help", read_command, COMMAND_HELP},
    {"version", NULL, "print the version", read_command, COMMAND_VERSION},
    {NULL, NULL, NULL, NULL, 0},
};

label option_value(const option_row *row) {
    const action_row *action = row->read == read_action ? action_named(row->name) : NULL;
    if (!action || action->argument != ARGUMENT_CHOICE) {
        return label_of("%s", row->value ? row->value : "");
    }
    char *choices = action_placeholder(action);
    label value = label_of("%s", choices);
    free(choices);
    return value;
}

const char *options_output_name(output_kind kind) {
    const option_row *row = option_rows;
    while (row->read != read_file || row->variant != (int)kind) {
        row++;
    }
    return row->name;
}

static bool read_command_word(options *options, const char *word) {
    static const char *const words[] = {[COMMAND_RUN] = "run",
                                        [COMMAND_CHECK] = "check",
                                        [COMMAND_EXAMPLES] = "examples",
                                        [COMMAND_HELP] = "help"};
    for (size_t i = 0; i < LL_COUNT(words); i++) {
        if (words[i] && strcmp(word, words[i]) == 0) {
            options->command = (command)i;
            return true;
        }
    }
    return false;
}

static char *read_word(options *options, const char *word) {
    bool has_subject = options->subject || options->tour;
    if (options->command == COMMAND_WINDOW && !has_subject && read_command_word(options, word)) {
        return NULL;
    }
    if (name_has_extension(word, ".cues") && !options->cue_file) {
        options->cue_file = word;
    } else if (!has_subject && strcmp(word, "tour") == 0) {
        options->tour = true;
    } else if (options->tour && !options->chapter) {
        options->chapter = word;
    } else if (!has_subject) {
        options->subject = word;
    } else if (!options->second_subject && !options->tour) {
        options->second_subject = word;
    } else {
        return ll_format("there can be only one script, or two to compare, and \"%s\" is one more",
                         word);
    }
    return NULL;
}

static char *read_option(options *options, int code, char **arguments) {
    if (code == 1) {
        return read_word(options, optarg);
    }
    if (code == 'h') {
        options->command = COMMAND_HELP;
        return NULL;
    }
    if (code < FIRST_ROW && optopt >= FIRST_ROW) {
        const option_row *row = &option_rows[optopt - FIRST_ROW];
        return row->value ? ll_format("--%s needs a value: %s", row->name, option_value(row).text)
                          : ll_format("--%s takes no value", row->name);
    }
    if (code < FIRST_ROW) {
        return optopt ? ll_format("there is no option -%c; looplab --help lists them", optopt)
                      : ll_format("there is no option %s; looplab --help lists them",
                                  arguments[optind - 1]);
    }
    const option_row *row = &option_rows[code - FIRST_ROW];
    char *detail = row->read(options, row, optarg);
    char *error = detail ? ll_format("--%s %s: %s", row->name, optarg, detail) : NULL;
    free(detail);
    return error;
}

static bool is_same_node(const char *a, const char *b, mode_t type) {
    struct stat file;
    return name_is_same_file(a, b) && stat(a, &file) == 0 && (file.st_mode & S_IFMT) == type;
}

// However the two are spelled, and also if there is no such file yet.
static bool is_same_file(const char *a, const char *b) {
    if (!b || strcmp(name_without_folder(a), name_without_folder(b)) != 0) {
        return b && is_same_node(a, b, S_IFREG);
    }
    char *first = ll_format("%.*s.", (int)(name_without_folder(a) - a), a);
    char *second = ll_format("%.*s.", (int)(name_without_folder(b) - b), b);
    bool same = is_same_node(first, second, S_IFDIR) || is_same_node(a, b, S_IFREG);
    free(first);
    free(second);
    return same;
}

static bool is_an_input(const options *options, const char *path) {
    // In `--stats order.js`, an option that was taken for a flag would replace the script.
    return name_has_any_extension(path, ".js .mjs .cjs") ||
           (strcmp(path, "-") != 0 &&
            (is_same_file(path, options->subject) || is_same_file(path, options->second_subject) ||
             is_same_file(path, options->cue_file)));
}

// The first file to be written that is an input, or NULL.
static const char *endangered_input(const options *options) {
    for (size_t i = 0; i < OUTPUT_COUNT; i++) {
        const char *path = options->outputs[i];
        if (path && (is_an_input(options, path) || name_has_extension(path, ".cues"))) {
            return path;
        }
    }
    for (size_t i = 0; i < options->cues.count; i++) {
        const action *action = &options->cues.items[i].action;
        if (action_is(action, "save-cues") && action->text && is_an_input(options, action->text)) {
            return action->text;
        }
    }
    return NULL;
}

// A handout or numbered shots of a script are of the first view that has slides, unless something
// else says what is drawn.
static void imply_view(options *options) {
    const char *shot = options->outputs[OUTPUT_SHOT];
    bool wants_slides = options->outputs[OUTPUT_HANDOUT] || (shot && name_is_numbered(shot));
    bool implied = options->command == COMMAND_RUN && wants_slides && options->subject &&
                   !profile_is_named(options->subject) && !options->cue_file &&
                   !options_allow_real(options) && !subject_is_address(options->subject) &&
                   !cue_list_find(&options->opening, "view") &&
                   !cue_list_find(&options->opening, "panel");
    for (const view *const *view = views; *view && implied; view++) {
        if ((*view)->show_slide) {
            free(read_action(options, &(option_row){.name = "view"}, (*view)->name));
            implied = false;
        }
    }
}

bool options_allow_real(const options *options) {
    bool allows = options->engine == ENGINE_REAL || options->command == COMMAND_CHECK;
    for (size_t i = 0; i < options->cues.count; i++) {
        const action *action = &options->cues.items[i].action;
        allows |= action_is(action, "engine") && action->choice == ENGINE_REAL;
        allows |= action_is(action, "script") && subject_is_address(action->text);
    }
    return allows;
}

static bool opens_view_of_pairs(const options *options) {
    for (size_t i = 0; i < options->opening.count; i++) {
        const action *action = &options->opening.items[i].action;
        if (action_is(action, "view") && views[action->choice]->takes_pair) {
            return true;
        }
    }
    return false;
}

static char *check_subjects(const options *options) {
    bool is_real = options->engine == ENGINE_REAL ||
                   (options->subject && subject_is_address(options->subject));
    if (options->second_subject && !opens_view_of_pairs(options)) {
        return ll_format(
            "there can be only one script, and \"%s\" is a second; --view compare takes two",
            options->second_subject);
    }
    const char *wrong = NULL;
    if (options->command == COMMAND_CHECK && !options->subject) {
        wrong = "check needs a script: looplab check [--node] SCRIPT";
    } else if (options->arguments && !(options->node && options_allow_real(options))) {
        wrong = "arguments after -- are for a program in real Node: add --node --engine real";
    } else if (options->cpu > 0 && (options->node || !(is_real || options_allow_real(options)))) {
        wrong = "--cpu slows real Chromium, so it needs --engine real, and no --node";
    } else if (is_real && options->has_clock && options->clock == LL_CLOCK_VIRTUAL) {
        wrong = "a real engine runs on the real clock; the virtual one is the model's";
    } else if (is_real && options->single_thread) {
        wrong = "a real engine has threads of its own; --single-thread is the model's";
    } else if (is_real && options->outputs[OUTPUT_STEPS]) {
        wrong = "a real engine cannot be stepped; leave out --engine real for --steps";
    }
    return ll_strdup_or_null(wrong);
}

static const char *check_handout(const options *options) {
    const char *path = options->outputs[OUTPUT_HANDOUT];
    if (!name_has_any_extension(path, ".html .htm") && !name_lacks_extension(path)) {
        return "a handout is a web page, so its name must end in .html; print that for a PDF";
    }
    if (options->outputs[OUTPUT_VIDEO] || options->outputs[OUTPUT_SHOT]) {
        return "--handout presses the clicker itself, so pictures and video need a run of their "
               "own";
    }
    return NULL;
}

static char *check_together(const options *options) {
    if (options->outputs[OUTPUT_HANDOUT] && check_handout(options)) {
        return ll_strdup(check_handout(options));
    }
    const char *input = endangered_input(options);
    if (input) {
        return ll_format("an output would be written over \"%s\", which is an input; give the "
                         "option a file of its own",
                         input);
    }
    bool may_have_script = options->command != COMMAND_RUN || options->subject ||
                           options->cue_file || options->tour ||
                           cue_list_find(&options->cues, "script");
    if (options->outputs[OUTPUT_STEPS] && !may_have_script) {
        return ll_strdup("--steps needs a script");
    }
    for (size_t i = 0; i < OUTPUT_COUNT; i++) {
        for (size_t k = 0; k < i && options->outputs[i]; k++) {
            if (is_same_file(options->outputs[i], options->outputs[k])) {
                return ll_format("two outputs go to \"%s\"", options->outputs[i]);
            }
        }
    }
    if (options->tour && options->cue_file) {
        return ll_strdup("the tour is a cue file itself, so it takes no --cues");
    }
    if (options->command == COMMAND_WINDOW && options->single_thread && options->has_clock &&
        options->clock == LL_CLOCK_VIRTUAL) {
        return ll_strdup("a window with --single-thread runs on the real clock");
    }
    return NULL;
}

char *options_parse(options *options, int count, char **arguments) {
    *options = (struct options){.duration = LL_NEVER, .width = 1280, .height = 720, .scale = 1};
    struct option table[MOST_ROWS] = {{0}};
    for (int i = 0; option_rows[i].name; i++) {
        table[i] = (struct option){option_rows[i].name,
                                   option_rows[i].value ? required_argument : no_argument, NULL,
                                   FIRST_ROW + i};
    }
    optind = opterr = 0;
    char *error = NULL;
    for (int code = 0; !error && (code = getopt_long(count, arguments, "-h", table, NULL)) != -1;) {
        error = read_option(options, code, arguments);
    }
    // After --, the script may come first, so that its name can begin with a dash.
    for (; optind < count && !error && !options->subject; optind++) {
        error = read_word(options, arguments[optind]);
    }
    options->arguments = optind < count ? (const char *const *)arguments + optind : NULL;
    // Nothing of it happens in a window.
    if (options->outputs[OUTPUT_HANDOUT] && options->command == COMMAND_WINDOW) {
        options->command = COMMAND_RUN;
    }
    imply_view(options);
    cue_list_sort(&options->cues);
    cue_list_sort(&options->opening);
    error = error ? error : check_subjects(options);
    return error ? error : check_together(options);
}

void options_free(options *options) {
    cue_list_free(&options->opening);
    cue_list_free(&options->cues);
}
