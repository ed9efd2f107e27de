#include "app/session/trace_file.h"

#include <stdlib.h>
#include <string.h>

#include "app/base/file_name.h"
#include "loop/memory.h"

static char *write_output(output *output, const trace_source *source) {
    char *reason = trace_write(output->file, name_has_extension(output->path, ".gz"), source);
    char *error = reason ? output_error(output->path, reason) : NULL;
    free(reason);
    return error;
}

char *trace_save(const char *path, const trace_source *source) {
    output trace = {0};
    char *error = output_open(&trace, path);
    error = error ? error : write_output(&trace, source);
    error = error ? error : output_commit(&trace);
    output_discard(&trace);
    return error;
}

typedef struct {
    trace_source source;
    char title[];
} trace_job;

static char *write_job(void *data, output *output, fonts *fonts) {
    (void)fonts;
    return write_output(output, &((trace_job *)data)->source);
}

static void release_job(void *data) {
    ll_record_destroy(((trace_job *)data)->source.record);
    free(data);
}

bool trace_save_later(saver *saver, const char *path, const trace_source *source) {
    size_t bytes = strlen(source->title) + 1;
    trace_job *job = ll_alloc(1, sizeof *job + bytes);
    job->source = *source;
    ll_record_retain(source->record);
    job->source.title = memcpy(job->title, source->title, bytes);
    path = path ? path : "looplab-%03d.trace.json";
    return saver_add(saver, &(saver_job){path, write_job, release_job, job});
}
