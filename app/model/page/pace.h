// How the interpreter's speed compares with a real engine's.
#pragma once

typedef struct page page;

// How many times as long the latest long task has taken as it would in V8; 0 if it waited for the
// clock, or is not known. Any thread.
void page_set_slowdown(page *page, double slowdown);
double page_slowdown(const page *page);
