// What the user is told of the interpreter's speed.
#pragma once

typedef struct page page;

// How many times as long the latest long task has taken as it would in V8; 0 if it waited for the
// clock, or is not known. Any thread.
void page_set_slowdown(page *page, double slowdown);
double page_slowdown(const page *page);

// Any thread of the page. Shows one line on standard error, if that is a terminal, until the next
// is shown or anything is logged. NULL takes it away.
void page_show_progress(page *page, const char *line);
