// What is said of a real server. Every number in a sentence is the row's own.
#pragma once

#include "render/views/server/report.h"
#include "render/views/widgets/frame.h"

// As the statistics have it.
const char *cause_kind_name(cause_kind kind);
bool cause_names_function(const server_cause *cause);
headline cause_headline(const server_row *row);
// One or two sentences more, in `text`.
void cause_explain(const server_row *row, char *text, size_t size);
// "10 clients", "50 a second".
label cause_load_text(const server_row *row);
// Its p99, or more if a request has waited longer than that and still does.
ll_time route_worst(const route_figures *route);
