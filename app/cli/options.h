// The command line. One table gives the parser, the help, the manual page and the completions.
#pragma once

#include "app/base/subject.h"
#include "app/session/cues/talk.h"
#include "render/views/widgets/label.h"

typedef enum {
    COMMAND_WINDOW,
    COMMAND_RUN,
    COMMAND_CHECK,
    COMMAND_EXAMPLES,
    COMMAND_HELP,
    COMMAND_VERSION,
    COMMAND_GENERATE
} command;

typedef enum {
    OUTPUT_SHOT,
    OUTPUT_VIDEO,
    OUTPUT_TRACE,
    OUTPUT_STATS,
    OUTPUT_STEPS,
    OUTPUT_HANDOUT,
    OUTPUT_COUNT
} output_kind;

typedef struct options {
    command command;
    bool tour;
    const char *subject, *second_subject;
    const char *const *arguments; // after --, for a program in real Node; ends in NULL, or is NULL
    const char *cue_file, *chapter;
    const char *generate;
    const char *outputs[OUTPUT_COUNT];
    cue_list opening; // the options that stand for actions
    cue_list cues;
    ll_time duration; // LL_NEVER without --for
    double hz;        // 0 for the display's
    subject_engine engine;
    double cpu; // 0 without --cpu
    bool has_clock;
    ll_clock_kind clock;
    bool node, single_thread, transparent;
    int width, height;
    double scale;
} options;

typedef struct option_row option_row;
struct option_row {
    const char *name;
    const char *value; // "FILE", "TIME", "a|b", or NULL if it takes none
    const char *help;
    // Returns NULL, or what is wrong, which the caller frees.
    char *(*read)(options *options, const option_row *row, const char *value);
    int variant;
};

// Ends in a row with no name.
extern const option_row option_rows[];

// "FILE", "TIME" or "a|b"; empty if it takes none.
label option_value(const option_row *row);
const char *options_output_name(output_kind kind);

// Returns NULL, or one line on what is wrong, which the caller frees. Free the options either way.
char *options_parse(options *options, int count, char **arguments);
// Whether a real engine has been asked for, by --engine or by an --at.
bool options_allow_real(const options *options);
void options_free(options *options);
