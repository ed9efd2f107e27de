// The parts of the server view.
#pragma once

#include "render/views/server/scene.h"
#include "render/views/widgets/frame.h"

typedef struct {
    const char *name;
    const char *code; // the body of the handler that the model stands for
    const char *lesson;
} handler_words;

// words.c
const handler_words *server_handler_words(server_handler handler);
const char *server_lesson(const server_scene *scene);
headline server_headline(const server_scene *scene);
label server_load_text(const server_setup *setup);
label server_run_name(const server_scene *scene, const server_run *run);

void paint_waterfall(painter *p, rect panel, const server_scene *scene);
void paint_server_table(painter *p, rect panel, const server_scene *scene);

static inline const server_run *server_chosen(const server_scene *scene) {
    return scene->runs[scene->chosen];
}
