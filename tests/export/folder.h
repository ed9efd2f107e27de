// Each test runs in an empty folder of its own.
#pragma once

#include "tests/testing.h"

int folder_enter(void **state);
int folder_leave(void **state);
#define FOLDER_TEST(test) cmocka_unit_test_setup_teardown(test, folder_enter, folder_leave)

// Hidden ones too.
size_t folder_count_files(void);

void write_bytes(const char *path, const char *bytes, size_t length);
void write_text(const char *path, const char *text);
// With a NUL after it. The caller frees; `length` may be NULL.
char *read_bytes(const char *path, size_t *length);
void assert_file_holds(const char *path, const char *text);

// Each frees the error.
void assert_succeeds(char *error);
void assert_fails(char *error, const char *part_of_message);
