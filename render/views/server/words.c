// What the server view says. Every number in a sentence is a run's own.
#include "render/views/node/gauge.h"
#include "render/views/server/parts.h"

static const handler_words handlers[SERVER_HANDLER_COUNT] = {
    [SERVER_BLOCKING] = {"Blocking",
                         "const rows = await db.query(sql);\n"
                         "const csv = toCsv(rows); // 40 ms\n"
                         "res.end(csv);\n",
                         "async does not make code concurrent. After the await, toCsv() has the "
                         "one thread to itself, and every other request waits."},
    [SERVER_SLICES] =
        {"Slices",
         "const rows = await db.query(sql);\n"
         "for (const part of split(rows)) {\n"
         "  csv += toCsv(part); // 5 ms\n"
         "  await setImmediate();\n"
         "}\n"
         "res.end(csv);\n",
         "Others get in once a round, after a slice of every export. The work is no less."},
    [SERVER_POOL] = {"Thread pool",
                     "const rows = await db.query(sql);\n"
                     "// 40 ms of native work\n"
                     "res.end(await gzip(rows));\n",
                     "Node's own asynchronous calls (zlib, crypto, fs) run on the pool, and the "
                     "loop stays free. JavaScript cannot go there. Here each thread has a core."},
    [SERVER_WORKERS] = {"Workers",
                        "const rows = await db.query(sql);\n"
                        "// toCsv(), on one of 4 workers\n"
                        "res.end(await workers.run(rows));\n",
                        "A worker runs JavaScript on another thread. The loop only copies the "
                        "messages. Here each thread has a core."},
    [SERVER_STREAMING] = {"Streaming",
                          "await pipeline(\n"
                          "  db.cursor(sql), // 20 batches\n"
                          "  csvEncoder(),   // 2 ms each\n"
                          "  res);\n",
                          "Each batch is a callback of its own, and the client has its first "
                          "bytes early. The work is no less."},
};

const handler_words *server_handler_words(server_handler handler) {
    return &handlers[handler];
}

const char *server_lesson(const server_scene *scene) {
    server_handler handler = server_chosen(scene)->setup.handler;
    if (scene->topic == SERVER_BY_POOL_SIZE && handler == SERVER_BLOCKING) {
        return "The pool runs Node's native calls. toCsv() is JavaScript, so it stays on the "
               "loop, whatever UV_THREADPOOL_SIZE says.";
    }
    if (scene->topic == SERVER_BY_INSTANCES && handler == SERVER_BLOCKING) {
        return "With more instances, fewer requests land behind an export. Each one that does "
               "still waits for it to end.";
    }
    return handlers[handler].lesson;
}

label server_load_text(const server_setup *setup) {
    if (setup->rate) {
        return label_of("modelled clients at a fixed rate");
    }
    return label_count(setup->clients, "modelled client");
}

label server_run_name(const server_scene *scene, const server_run *run) {
    switch (scene->topic) {
    case SERVER_BY_POOL_SIZE:
        return label_of("Pool of %u", run->setup.pool_size);
    case SERVER_BY_INSTANCES:
        return label_count(run->setup.instances, "instance");
    default:
        return label_of("%s", handlers[run->setup.handler].name);
    }
}

static headline on_handler(const server_run *run) {
    label export = label_wait(run->exports.latency.p50);
    label check = label_wait(run->checks.latency.p50);
    hue hue = health_band_of(run->loop_delay.p99)->hue;
    switch (run->setup.handler) {
    case SERVER_BLOCKING:
        return (headline){
            hue, label_of("%s of work takes %s", label_duration(SERVER_WORK).text, export.text),
            run->checks.latency.p50 > LL_MS
                ? label_of("and a health check %s", check.text)
                : label_of("and holds up %s", label_count(run->checks.held, "health check").text)};
    case SERVER_SLICES:
        return (headline){
            hue, label_of("Slices share the loop"),
            label_of("a health check takes %s, an export %s", check.text, export.text)};
    case SERVER_STREAMING:
        return (headline){hue, label_of("A stream answers early"),
                          label_of("first bytes after %s, the last after %s",
                                   label_wait(run->exports.first_byte.p50).text, export.text)};
    default:
        return (headline){
            hue, label_of("The work has left the loop"),
            label_of("a health check takes %s, an export %s", check.text, export.text)};
    }
}

headline server_headline(const server_scene *scene) {
    const server_run *run = server_chosen(scene);
    const server_run *first = scene->runs[0];
    hue hue = health_band_of(run->loop_delay.p99)->hue;
    if (scene->topic == SERVER_BY_POOL_SIZE && run->pool_threads == 0) {
        return (headline){hue, label_of("A larger pool does nothing"),
                          label_of("%s, and none gets any work",
                                   label_count(run->setup.pool_size, "thread").text)};
    }
    if (scene->topic == SERVER_BY_INSTANCES && run != first && run->checks.held > 0 &&
        run->checks.latency.mean < first->checks.latency.mean) {
        return (headline){hue, label_of("The mean improves"),
                          label_of("but %s still wait%s behind an export, %s on average",
                                   label_count(run->checks.held, "health check").text,
                                   run->checks.held == 1 ? "s" : "",
                                   label_wait(run->checks.held_wait).text)};
    }
    return on_handler(run);
}
