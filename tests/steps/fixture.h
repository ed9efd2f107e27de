// Journals of scripts, and their steps as short texts to compare.
#pragma once

#include "app/model/script/script.h"
#include "app/model/steps/recording.h"
#include "app/views/steps/places.h"
#include "tests/testing.h"

script_source *fixture_source(const char *text, script_rules rules);
recording_setup fixture_setup(const script_source *source, script_rules rules);
journal *fixture_record(const recording_setup *setup);
// It must have been followed by probes, and found equal to a plain run.
journal *fixture_journal(const char *text, script_rules rules);

// From the bottom up: "main.js > square > multiply".
label fixture_stack(const journal *journal, size_t step);
// "later:3, tidy:12", by name and line.
label fixture_place(const journal *journal, steps_place place, size_t step);
// The first step of that kind from `from` on; with a name, that has it.
size_t fixture_find(const journal *journal, size_t from, step_kind kind, const char *name);
// Every different content that the place has in turn, with " | " between. The caller frees it.
char *fixture_history(const journal *journal, steps_place place);
