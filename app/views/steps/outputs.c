#include "app/views/steps/outputs.h"

#include "app/export/output.h"
#include "app/views/steps/markdown.h"
#include "app/views/steps/player.h"
#include "loop/memory.h"

enum { MOST_SHOTS = 5000 };

static const journal *whole_journal(session *session) {
    return player_update(player_of(session), session, LL_NEVER);
}

static bool keeps_its_page(const session *session) {
    for (const cue_cursor *cursor = session->cursors; cursor < session->cursors + CURSOR_COUNT;
         cursor++) {
        for (size_t i = cursor->next; i < cursor->end; i++) {
            if (cursor->list->items[i].action.row->flags & ACTION_OPENS_PAGE) {
                return false;
            }
        }
    }
    return session_stop_count(session) < 2;
}

ll_time steps_find_limit(session *session) {
    const journal *journal = keeps_its_page(session) ? whole_journal(session) : NULL;
    return journal && *journal_limit(journal) ? journal_end(journal)->time : LL_NEVER;
}

void steps_report(session *session) {
    const journal *journal = whole_journal(session);
    player *player = player_of(session);
    if (!journal || player->was_reported) {
        return;
    }
    player->was_reported = true;
    if (*journal_limit(journal)) {
        fprintf(stderr,
                "looplab: the steps are cut short, since the script goes on past the limit of %s\n",
                journal_limit(journal));
    }
    if (!journal->sees_calls) {
        fputs("looplab: following this script's own calls would change what it does, so the steps "
              "show the stack only at calls to the host\n",
              stderr);
    }
}

char *steps_save_table(session *session, const char *path) {
    const journal *journal = whole_journal(session);
    if (!journal) {
        return output_error(path, "there is no script to take steps of");
    }
    steps_report(session);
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
    steps_report(session);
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
