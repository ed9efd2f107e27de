#include "tests/steps/fixture.h"

#include <stdlib.h>
#include <string.h>

#include "app/base/strbuf.h"

script_source *fixture_source(const char *text, script_rules rules) {
    char *error = NULL;
    script_source *source = script_from_text("main.js", text, strlen(text), &error);
    error = source ? script_check(source, rules) : error;
    assert_string_equal(error ? error : "", "");
    return source;
}

recording_setup fixture_setup(const script_source *source, script_rules rules) {
    return (recording_setup){.source = source,
                             .rules = rules,
                             .content = script_content(rules),
                             .hz = 60,
                             .viewport = {500, 300},
                             .theme = &theme_dark,
                             .duration = LL_NEVER};
}

journal *fixture_record(const recording_setup *setup) {
    recording *recording = recording_start(setup);
    assert_true(recording_wait(recording, LL_NEVER));
    journal *journal = recording_finish(recording);
    assert_non_null(journal);
    return journal;
}

journal *fixture_journal(const char *text, script_rules rules) {
    script_source *source = fixture_source(text, rules);
    recording_setup setup = fixture_setup(source, rules);
    journal *journal = fixture_record(&setup);
    script_free(source);
    assert_true(journal->sees_calls && journal->is_checked);
    return journal;
}

label fixture_stack(const journal *journal, size_t step) {
    label text = {""};
    for (uint32_t at = journal->steps[step].frame; at; at = journal->frames[at].caller) {
        text = label_of("%s%s%s", journal->frames[at].name, text.text[0] ? " > " : "", text.text);
    }
    return text;
}

label fixture_place(const journal *journal, steps_place place, size_t step) {
    place_contents contents = place_list(journal, place, step, PLACE_MOST_LISTED);
    label text = {""};
    for (size_t i = 0; i < contents.listed; i++) {
        const journal_item *item = &contents.stays[i]->item;
        text = label_of("%s%s%s:%u", text.text, i ? ", " : "", item->name, item->line);
    }
    return text;
}

size_t fixture_find(const journal *journal, size_t from, step_kind kind, const char *name) {
    for (size_t i = from; i < journal->step_count; i++) {
        if (journal->steps[i].kind == kind && (!name || !strcmp(journal->steps[i].name, name))) {
            return i;
        }
    }
    fail_msg("there is no step of kind %d for \"%s\"", kind, name ? name : "");
    return 0;
}

char *fixture_history(const journal *journal, steps_place place) {
    strbuf history = {0};
    label last = {""};
    for (size_t i = 0; i < journal->step_count; i++) {
        label now =
            place == PLACE_STACK ? fixture_stack(journal, i) : fixture_place(journal, place, i);
        if (strcmp(now.text, last.text) != 0) {
            strbuf_printf(&history, "%s%s", history.length ? " | " : "",
                          now.text[0] ? now.text : "-");
        }
        last = now;
    }
    strbuf_add(&history, "");
    return history.data;
}
