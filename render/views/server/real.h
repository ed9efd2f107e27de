// The server view of a program in real Node.
#pragma once

#include "render/views/server/report.h"
#include "render/views/server/scene.h"

typedef struct {
    const server_report *report;
    ll_record *record; // of the last row
    const char *name;
    bool has_ended, has_failed;
} real_server_scene;

void paint_real_server(painter *p, rect area, const real_server_scene *scene, server_panel only);
