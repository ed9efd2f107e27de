// A journal as a Markdown table, one row a step.
#pragma once

#include <stdio.h>

#include "app/model/steps/journal.h"

void markdown_write_steps(const journal *journal, FILE *file);
