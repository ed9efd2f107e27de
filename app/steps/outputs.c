#include "app/steps/outputs.h"

#include "app/export/output.h"
#include "app/steps/markdown.h"
#include "app/steps/player.h"
#include "loop/memory.h"

enum { MOST_SHOTS = 5000 };

// Says on standard error what the steps lack, since a file has no place for it.
static const journal *whole_journal(session *session) {
    const journal *journal = player_update(player_of(session), session, LL_NEVER);
    const char *limit = journal ? journal->steps[journal->step_count - 1].detail : "";
    if (*limit) {
        fprintf(stderr, "looplab: the steps end at the limit of %s\n", limit);
    }
    if (journal && !journal->sees_calls) {
        fputs("looplab: following this script's own calls would change what it does, so the steps "
              "show the stack only at calls to the host\n",
              stderr);
    }
    return journal;
}

char *steps_save_table(session *session, const char *path) {
    const journal *journal = whole_journal(session);
    if (!journal) {
        return output_error(path, "there is no script to take steps of");
    }
    output output;
    char *error = output_open(&output, path);
    if (error) {
        return error;
    }
    markdown_write_steps(journal, output.file);
    return output_commit(&output);
}

char *steps_save_shots(session *session, const char *pattern,
                       char *(*save_shot)(struct session *session, const char *pattern,
                                          unsigned number)) {
    size_t count = whole_journal(session)->step_count;
    if (count > MOST_SHOTS) {
        return ll_format("the script has %s steps, and at most 5,000 are saved as pictures; end "
                         "it sooner with --for",
                         label_number(count).text);
    }
    char *error = NULL;
    for (size_t step = 0; step < count && !error; step++) {
        player *player = player_of(session);
        player_go(player, session, step);
        player->shown_from = step;
        player->plays = false;
        error = save_shot(session, pattern, (unsigned)step + 1);
    }
    return error;
}
