// The help, the manual page and the shell completions, all from the tables of options and actions.
#pragma once

#include <stdbool.h>
#include <stdio.h>

void manual_write_help(FILE *out);
// "man", "bash", "zsh" or "fish". False for anything else.
bool manual_generate(FILE *out, const char *kind);
