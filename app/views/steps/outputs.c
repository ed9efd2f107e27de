#include "app/views/steps/outputs.h"

#include "app/export/output.h"
#include "app/views/steps/markdown.h"
#include "app/views/steps/player.h"
#include "loop/memory.h"

enum { MOST_SHOTS = 5000 };

static const char UNFINISHED[] =
    "the window closed before the steps were recorded; `looplab run` waits for them";

static const journal *whole_journal(session *session) {
    return player_final_journal(player_of(session), session);
}

ll_time steps_find_limit(void *self, session *session) {
    (void)self;
    bool keeps_its_page =
        session_visit_cues(session, NULL, NULL) && session_stop_count(session) < 2;
    const journal *journal = keeps_its_page ? whole_journal(session) : NULL;
    return journal && *journal_limit(journal) ? journal_end(journal)->time : LL_NEVER;
}

void steps_report(void *self, session *session) {
    const journal *journal = whole_journal(session);
    player *player = self;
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

char *steps_save_table(void *self, session *session, const char *path) {
    const journal *journal = whole_journal(session);
    if (!journal) {
        return output_error(
            path, ((player *)self)->recording ? UNFINISHED : "there is no script to take steps of");
    }
    steps_report(self, session);
    output output;
    char *error = output_open(&output, path);
    if (error) {
        return error;
    }
    markdown_write_steps(journal, output.file);
    return output_commit(&output);
}

bool steps_show_slide(void *self, session *session, size_t index, char **error) {
    player *player = self;
    if (!whole_journal(session)) {
        *error = ll_strdup(UNFINISHED);
        return false;
    }
    size_t count = player->journal->step_count;
    if (count > MOST_SHOTS) {
        *error = ll_format("the script has %s steps, and at most 5,000 are saved as pictures; end "
                           "it sooner with --for",
                           label_number(count).text);
        return false;
    }
    steps_report(self, session);
    player_go(player, session, index);
    player->shown_from = player->step;
    player->plays = false;
    return index < count;
}
