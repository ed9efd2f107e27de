#include "app/export/user_file.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

#include "app/base/file_name.h"
#include "app/base/text.h"
#include "loop/memory.h"

enum { HEAD_BYTES = 64 * 1024, SIGNATURE_REACH = 8 * 1024 };

// The start of a file, unzipped, without white space, a byte order mark or UTF-16's zeros.
typedef struct {
    char text[HEAD_BYTES + 1];
    bool is_whole;
} file_head;

static void read_head(const char *path, file_head *head) {
    gzFile file = gzopen(path, "rbe");
    int count = gzread(file, head->text, HEAD_BYTES);
    gzclose(file);
    head->is_whole = count < HEAD_BYTES;
    char *end = head->text;
    for (int i = 0; i < count; i++) {
        unsigned char byte = (unsigned char)head->text[i];
        bool is_byte_order_mark = i < 3 && byte > 0x7f;
        if (byte > ' ' && !is_byte_order_mark) {
            *end++ = (char)byte;
        }
    }
    *end = '\0';
}

static bool is_foreign_recording(const char *path, const file_head *head) {
    if (starts_with(head->text, "{\"metadata\":{\"source\":\"looplab")) {
        return false;
    }
    if (name_has_any_extension(path, ".cpuprofile .heapprofile .heapsnapshot .har .pftrace")) {
        return true;
    }
    bool is_json = head->text[0] == '{' || head->text[0] == '[';
    if (!is_json || strstr(head->text, "\"refresh_hz\":")) { // looplab's statistics
        return false;
    }
    // In a long file, the events may follow any amount of metadata.
    return !head->is_whole || strstr(head->text, "\"traceEvents\":") ||
           strstr(head->text, "\"ph\":") || strstr(head->text, "\"nodes\":");
}

static bool has_signature_near(FILE *file, long offset, int whence) {
    char bytes[SIGNATURE_REACH];
    if (fseek(file, offset, whence) != 0) {
        return false;
    }
    size_t count = fread(bytes, 1, sizeof bytes, file);
    return memmem(bytes, count, VIDEO_SIGNATURE, strlen(VIDEO_SIGNATURE)) != NULL;
}

static bool starts_video(const char start[static 8]) {
    return memcmp(start + 4, "ftyp", 4) == 0 || memcmp(start, "\x1a\x45\xdf\xa3", 4) == 0 ||
           memcmp(start, "GIF8", 4) == 0;
}

// WebM has its comment at the start, and MP4 and GIF at the end.
static bool is_foreign_video(const char *path) {
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return false;
    }
    char start[8];
    bool is_video = fread(start, sizeof start, 1, file) == 1 && starts_video(start);
    bool is_foreign = is_video && !has_signature_near(file, 0, SEEK_SET) &&
                      !has_signature_near(file, -SIGNATURE_REACH, SEEK_END);
    fclose(file);
    return is_foreign;
}

// A saved run to which stops or comments have been added is a talk.
static bool is_saved_run(const char *path) {
    FILE *file = fopen(path, "r");
    char *line = NULL;
    size_t capacity = 0;
    bool is_saved = file && getline(&line, &capacity, file) > 0 &&
                    getline(&line, &capacity, file) > 0 && starts_with(line, "# A saved run.");
    while (is_saved && getline(&line, &capacity, file) > 0) {
        is_saved = isdigit((unsigned char)line[0]);
    }
    free(line);
    if (file) {
        fclose(file);
    }
    return is_saved;
}

static const char *kind_of(const char *path, const file_head *head) {
    if (name_has_any_extension(path, ".js .mjs .cjs .jsx .ts .mts .cts .tsx")) {
        return "a script";
    }
    if (name_has_any_extension(path, ".html .htm") &&
        !strstr(head->text, "<metaname=\"generator\"content=\"looplab")) {
        return "a page that looplab did not write";
    }
    return is_foreign_recording(path, head) ? "a recording that looplab did not write" : NULL;
}

char *user_file_refusal(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0) {
        return NULL;
    }
    if (is_foreign_video(path)) {
        return ll_strdup(
            "it is a video that looplab did not write. To replace it, remove it first");
    }
    file_head *head = ll_alloc(1, sizeof *head);
    read_head(path, head);
    char *target = realpath(path, NULL); // a link's name says nothing of what it leads to
    const char *kind = kind_of(target ? target : path, head);
    const char *option = "";
    bool is_cue_file = name_has_extension(target ? target : path, ".cues") ||
                       starts_with(head->text, "looplab-cues");
    if (is_cue_file && !is_saved_run(path)) {
        kind = "a talk";
        option = "--cues ";
    }
    free(target);
    free(head);
    if (!kind) {
        return NULL;
    }
    return ll_format("it is %s. To open it: looplab %s%s. To replace it, remove it first", kind,
                     option, path);
}
