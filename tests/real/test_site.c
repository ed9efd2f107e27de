// The server of a page's folder: what it gives, what it keeps back, and that it notices saving.
#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/base/process.h"
#include "app/base/strbuf.h"
#include "app/real/chromium/site.h"
#include "loop/memory.h"
#include "tests/testing.h"

static struct {
    process *scratch;
    site *site;
    char host[100];
    strbuf reply;
} the;

static void save(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static int set_up(void **state) {
    (void)state;
    char *error = NULL;
    the.scratch = process_create(&error);
    assert_int_equal(chdir(process_folder(the.scratch)), 0);
    const char *folders[] = {"www",  "www/.git",         "www/sub",
                             "www2", "www/node_modules", "www/node_modules/.store"};
    for (size_t i = 0; i < LL_COUNT(folders); i++) {
        mkdir(folders[i], 0700);
    }
    const char *secrets[] = {"outside", "www2/file", "www/.env", "www/.git/config"};
    for (size_t i = 0; i < LL_COUNT(secrets); i++) {
        save(secrets[i], "secret");
    }
    save("www/a b#é.js", "0123456789");
    save("www/sub/index.html", "<p>");
    save("www/node_modules/.store/lib.js", "library");
    assert_int_equal(symlink("../outside", "www/out") | symlink("../www2", "www/twin") |
                         symlink(".env", "www/env") |
                         symlink(".store/lib.js", "www/node_modules/lib.js") |
                         mkfifo("www/fifo", 0600),
                     0);
    char *folder = realpath("www", NULL);
    the.site = site_open(&(site_content){folder, "<body>", "piped()", "script.js"}, &error);
    free(folder);
    char *address = site_address(the.site, "");
    assert_int_equal(sscanf(address, "http://%99[^/]", the.host), 1);
    free(address);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    site_close(the.site);
    process_destroy(the.scratch, true);
    strbuf_free(&the.reply);
    return 0;
}

static int connect_to_site(void) {
    uint16_t port = (uint16_t)strtol(strchr(the.host, ':') + 1, NULL, 10);
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int client = socket(AF_INET, SOCK_STREAM, 0);
    assert_int_equal(connect(client, (struct sockaddr *)&address, sizeof address), 0);
    return client;
}

// Returns the status.
static long ask_host(const char *host, const char *request, const char *headers) {
    int client = connect_to_site();
    dprintf(client, "%s HTTP/1.1\r\nhost: %s\r\n%s\r\n", request, host, headers);
    strbuf_truncate(&the.reply, 0);
    char bytes[4096];
    for (ssize_t length = 0; (length = read(client, bytes, sizeof bytes)) > 0;) {
        strbuf_append(&the.reply, bytes, (size_t)length);
    }
    close(client);
    assert_null(strstr(strbuf_text(&the.reply), "secret"));
    return strtol(strbuf_text(&the.reply) + strlen("HTTP/1.1"), NULL, 10);
}

static long ask(const char *request, const char *headers) {
    return ask_host(the.host, request, headers);
}

static const char *body(void) {
    return strstr(the.reply.data, "\r\n\r\n") + 4;
}

static void serves_files_and_texts(void **state) {
    (void)state;
    char *address = site_address(the.site, "a b#é.js");
    char *request = ll_format("GET /%s?v=1", site_relative(the.site, address));
    assert_int_equal(ask(request, ""), 200);
    assert_string_equal(body(), "0123456789");
    assert_non_null(strstr(the.reply.data, "Content-Type: text/javascript"));
    assert_int_equal(ask(request, "Range: bytes=2-4\r\n"), 206);
    assert_string_equal(body(), "234");
    assert_int_equal(ask(request, "Range: bytes=7-\r\n"), 206);
    assert_string_equal(body(), "789");
    assert_int_equal(ask(request, "Range: bytes=70-\r\n"), 200);
    free(request);
    free(address);

    save("www/old.html", "<META charset=windows-1252>");
    assert_int_equal(ask("GET /old.html", ""), 200);
    assert_non_null(strstr(the.reply.data, "Content-Type: text/html\r"));
    assert_int_equal(ask("GET /sub/", ""), 200);
    assert_non_null(strstr(the.reply.data, "Content-Type: text/html; charset=utf-8\r"));

    static const char *const answers[][2] = {{"GET /", "<body>"},
                                             {"GET /script.js", "piped()"},
                                             {"GET /sub/", "<p>"},
                                             {"HEAD /sub/", ""},
                                             {"GET /node_modules/lib.js", "library"}};
    for (size_t i = 0; i < LL_COUNT(answers); i++) {
        assert_int_equal(ask(answers[i][0], ""), 200);
        assert_string_equal(body(), answers[i][1]);
    }
}

static void keeps_back_what_is_hidden_or_outside(void **state) {
    (void)state;
    static const char *const requests[] = {"GET /.env",
                                           "GET /%2eenv",
                                           "GET /.git/config",
                                           "GET /../outside",
                                           "GET /%2e%2e/outside",
                                           "GET /out",
                                           "GET /twin/file",
                                           "GET /env",
                                           "GET 2/file",
                                           "GET /fifo",
                                           "GET /sub",
                                           "GET /sub/index.html%00",
                                           "GET /sub%2f..%2f.env",
                                           "GET ?"};
    for (size_t i = 0; i < LL_COUNT(requests); i++) {
        assert_int_equal(ask(requests[i], ""), 404);
    }
    assert_int_equal(ask("PUT /sub/", ""), 405);
}

static void answers_only_its_own_pages(void **state) {
    (void)state;
    char *bare = ll_format("127.0.0.1%s", strchr(the.host, ':'));
    assert_int_equal(ask_host(bare, "GET /sub/", ""), 403);
    free(bare);
    assert_int_equal(ask("GET /sub/", "Sec-Fetch-Site: cross-site\r\nSec-Fetch-Dest: script\r\n"),
                     403);
    assert_int_equal(ask("GET /sub/", "Sec-Fetch-Site: cross-site\r\nSec-Fetch-Dest: iframe\r\n"),
                     403);
    assert_int_equal(ask("GET /sub/", "Sec-Fetch-Site: same-origin\r\nSec-Fetch-Dest: script\r\n"),
                     200);
}

static void survives_random_requests(void **state) {
    (void)state;
    static const char *const pieces[] = {"/",
                                         "/",
                                         "..",
                                         ".",
                                         "%2e",
                                         "%2F",
                                         "%",
                                         "%00",
                                         "%ff",
                                         "sub",
                                         "out",
                                         "env",
                                         "twin",
                                         "file",
                                         "?",
                                         "#",
                                         " ",
                                         "\\",
                                         "a%20b%23é.js",
                                         "node_modules",
                                         ".store",
                                         "\n",
                                         "Range: bytes=",
                                         "-",
                                         "3",
                                         "99999999999999999999"};
    uint64_t seed = 1;
    for (int round = 0; round < 400; round++) {
        strbuf parts[2] = {{0}};
        strbuf_add(&parts[0], "GET /");
        strbuf_add(&parts[1], "Range: bytes=");
        for (uint32_t left = random_below(&seed, 9); left > 0; left--) {
            strbuf_add(&parts[left % 3 == 0], pieces[random_below(&seed, LL_COUNT(pieces))]);
        }
        strbuf_add(&parts[1], "\r\n");
        assert_in_range(ask(parts[0].data, parts[1].data), 200, 405);
        strbuf_free(&parts[0]);
        strbuf_free(&parts[1]);
    }
}

static void is_not_locked_by_idle_connections(void **state) {
    (void)state;
    int idle[80];
    for (size_t i = 0; i < LL_COUNT(idle); i++) {
        idle[i] = connect_to_site();
    }
    assert_int_equal(ask("GET /", ""), 200);
    for (size_t i = 0; i < LL_COUNT(idle); i++) {
        close(idle[i]);
    }
}

static void tells_of_a_change_once_it_is_complete(void **state) {
    (void)state;
    assert_int_equal(ask("GET /later.js", ""), 404);
    save("www/never-asked-for.js", "1");
    assert_false(site_has_changed(the.site) || site_has_changed(the.site));
    save("www/later.js", "1");
    assert_false(site_has_changed(the.site));
    assert_true(site_has_changed(the.site));
    assert_false(site_has_changed(the.site));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(serves_files_and_texts),
        cmocka_unit_test(keeps_back_what_is_hidden_or_outside),
        cmocka_unit_test(answers_only_its_own_pages),
        cmocka_unit_test(survives_random_requests),
        cmocka_unit_test(is_not_locked_by_idle_connections),
        cmocka_unit_test(tells_of_a_change_once_it_is_complete),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
