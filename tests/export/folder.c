#include "tests/export/folder.h"

#include <dirent.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "loop/memory.h"

int folder_enter(void **state) {
    const char *parent = getenv("TMPDIR");
    char *folder = *state = ll_format("%s/looplab-test-XXXXXX", parent ? parent : "/tmp");
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status;
    (void)type;
    (void)place;
    return remove(path);
}

int folder_leave(void **state) {
    int result = chdir("/") | nftw(*state, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return result;
}

size_t folder_count_files(void) {
    DIR *folder = opendir(".");
    size_t count = 0;
    while (readdir(folder)) {
        count++;
    }
    closedir(folder);
    return count - 2;
}

void write_bytes(const char *path, const char *bytes, size_t length) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, length, file), length);
    fclose(file);
}

void write_text(const char *path, const char *text) {
    write_bytes(path, text, strlen(text));
}

char *read_bytes(const char *path, size_t *length) {
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    fseek(file, 0, SEEK_END);
    size_t size = (size_t)ftell(file);
    rewind(file);
    char *bytes = ll_alloc(size + 1, 1);
    assert_int_equal(fread(bytes, 1, size, file), size);
    fclose(file);
    if (length) {
        *length = size;
    }
    return bytes;
}

void assert_file_holds(const char *path, const char *text) {
    char *held = read_bytes(path, NULL);
    assert_string_equal(held, text);
    free(held);
}

void assert_succeeds(char *error) {
    assert_string_equal(error ? error : "", "");
    free(error);
}

void assert_fails(char *error, const char *part_of_message) {
    if (!error || !strstr(error, part_of_message) || strchr(error, '\n')) {
        fail_msg("expected one line with \"%s\", got: %s", part_of_message,
                 error ? error : "success");
    }
    free(error);
}
