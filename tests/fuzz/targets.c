#include "tests/fuzz/targets.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/base/source_map.h"
#include "app/model/dom/document.h"
#include "app/model/dom/markup.h"
#include "app/model/dom/selector.h"
#include "app/model/dom/style.h"
#include "app/model/dom/transition.h"
#include "app/model/script/packages/packages.h"
#include "app/model/script/rewrite/probes.h"
#include "app/model/script/url/url.h"
#include "app/session/cues/talk.h"
#include "app/trace/read/profile.h"
#include "app/trace/write/trace.h"
#include "loop/memory.h"
#include "render/syntax/highlight.h"

// Takes an error over.
static bool succeeded(char *error) {
    bool is_fine = !error;
    free(error);
    return is_fine;
}

static float measure(text_ruler *ruler, font font, const char *text, size_t length) {
    (void)ruler;
    (void)text;
    return font.size / 2 * (float)length;
}

static void ignore_event(void *context, const dom_transition_event *event) {
    (void)context;
    (void)event;
}

static void render_frame(dom_document *document, double now) {
    text_ruler ruler = {.width = measure};
    draw_list list = {0};
    dom_marks marks = {0};
    dom_advance_transitions(document, now, ignore_event, NULL);
    dom_update_style(document);
    dom_commit_transitions(document);
    dom_update_layout(document, &ruler);
    if (dom_paint(document, &list, &marks)) {
        dom_carry_on(&marks, &list, now + 100);
    }
    dom_set_hovered(document, dom_hit_test(document, (point){20, 20}));
    dom_marks_free(&marks);
    draw_list_free(&list);
}

static dom_document *document_with(const char *markup, bool *accepted) {
    dom_document *document = dom_document_create((extent){800, 600});
    dom_node *fragment = dom_parse_markup(document, "body", markup);
    *accepted = fragment && dom_insert(dom_body(document), fragment, NULL) == DOM_OK;
    dom_release(fragment);
    return document;
}

// HTML, style sheets and inline styles, through three frames. A class starts the transitions.
static bool read_page(const char *text, size_t length) {
    (void)length;
    bool accepted = false;
    dom_document *document = document_with(text, &accepted);
    dom_release(dom_parse_markup(document, NULL, text));
    render_frame(document, 0);
    dom_set_attribute(dom_body(document), "class", "on");
    render_frame(document, 16);
    render_frame(document, 400);
    for (dom_node *at = dom_body(document); at; at = dom_following(at, dom_root(document))) {
        if (dom_kind_of(at) == DOM_ELEMENT) {
            free(dom_style_text(at));
            free(dom_style_computed(at, "transform"));
            free(dom_style_computed(at, "color"));
        }
    }
    free(dom_markup(dom_html(document), MARKUP_OUTER));
    free(dom_rendered_text(dom_body(document)));
    free(syntax_highlight(text));
    dom_document_destroy(document);
    return accepted;
}

static bool read_selector(const char *text, size_t length) {
    bool unmodelled = false;
    dom_selector *selector = dom_selector_parse(text, length, &unmodelled);
    if (!selector) {
        return false;
    }
    dom_document *document = document_with(
        "<ul id=a class='b c'><li lang=en-GB>1<li><a href=x>2</a><li><input checked></ul>",
        &(bool){false});
    dom_selector_begin_search(document);
    for (dom_node *at = dom_html(document); at; at = dom_following(at, dom_root(document))) {
        if (dom_kind_of(at) == DOM_ELEMENT) {
            dom_selector_match(selector, at, dom_body(document));
        }
    }
    dom_selector_free(selector);
    dom_document_destroy(document);
    return true;
}

// The standard promises that a URL's text parses to the same URL.
static bool read_url(const char *text, size_t length) {
    url parsed;
    for (url_part part = URL_SCHEME; part <= URL_HOST_AND_PORT; part++) {
        url_parse(&parsed, "http://a:b@c:1/d?e#f", NULL);
        url_set(&parsed, part, text, length);
        free(url_text(&parsed));
        url_free(&parsed);
    }
    if (!url_parse(&parsed, text, "http://example.test/a/b?c")) {
        return false;
    }
    char *first = url_text(&parsed);
    free(url_origin(&parsed));
    free(url_file_path(&parsed));
    url_free(&parsed);
    bool parses_again = url_parse(&parsed, first, NULL);
    assert(parses_again);
    char *second = url_text(&parsed);
    assert(strcmp(first, second) == 0);
    url_free(&parsed);
    free(first);
    free(second);
    return true;
}

static bool take_every_site(void *context, probe_site *site, uint32_t at) {
    (void)context;
    (void)site;
    (void)at;
    return true;
}

// Taking the probes out again gives the text back.
static bool read_script(const char *text, size_t length) {
    free(syntax_highlight(text));
    probed_source probed = {0};
    bool accepted = probes_insert(text, length % 2 == 0, take_every_site, NULL, &probed);
    if (accepted && !strstr(text, "\xe2\x80")) {
        probes_remove(probed.text);
        assert(strcmp(probed.text, text) == 0);
    }
    probes_free(&probed);
    return accepted;
}

static bool read_map(const char *text, size_t length) {
    free(source_map_url_in(text));
    free(source_map_from_data_url(text));
    source_map *map = source_map_parse(text, length);
    if (!map) {
        return false;
    }
    for (uint32_t i = 0; i < 60; i++) {
        source_map_find(map, i % 3, i, &(source_place){0});
        source_map_function_name(map, i % 3, i, "a");
    }
    source_map_free(map);
    return true;
}

// What was read is written again, which visits all of the record.
static bool read_trace(const char *text, size_t length) {
    profile_reader *reader = profile_reader_create(&(profile_options){0});
    if (!succeeded(profile_reader_add(reader, text, length))) {
        profile_reader_destroy(reader);
        return false;
    }
    profile loaded;
    if (!succeeded(profile_reader_finish(reader, &loaded))) {
        return false;
    }
    FILE *nowhere = fopen("/dev/null", "w");
    free(trace_write(nowhere, false, &(trace_source){loaded.record, loaded.duration, "a"}));
    fclose(nowhere);
    ll_record_destroy(loaded.record);
    return true;
}

static void save(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    fputs(text, file);
    fclose(file);
}

static bool read_package(const char *text, size_t length) {
    (void)length;
    static const char *const specifiers[] = {"p", "p/a", "p/a.js", "p/x/a.js", "#a", "#x/a"};
    mkdir("node_modules", 0700);
    mkdir("node_modules/p", 0700);
    save("node_modules/p/a.js", "");
    save("node_modules/p/package.json", text);
    char *folder = getcwd(NULL, 0);
    char *inside = ll_format("%s/node_modules/p", folder);
    resolver finder = {.page = &(script_source){.folder = folder}, .conditions = "node import"};
    bool found = false;
    for (size_t i = 0; i < LL_COUNT(specifiers); i++) {
        found |= resolve_import(&finder, specifiers[i], inside, true) != NULL;
        found |= resolve_require(&finder, specifiers[i], folder) != NULL;
    }
    resolver_free(&finder);
    free(inside);
    free(folder);
    return found;
}

static bool read_talk(const char *text, size_t length) {
    char *copy = ll_strndup(text, length);
    talk parsed = {0};
    bool accepted = succeeded(talk_parse(&parsed, "a.cues", NULL, copy));
    for (size_t stop = 0; accepted && stop < parsed.count; stop++) {
        talk_find(&parsed, talk_stop_name(&parsed, talk_head(&parsed, stop)));
    }
    if (accepted) {
        talk_free(&parsed);
    }
    free(copy);
    return accepted;
}

const fuzz_target fuzz_targets[] = {
    {"page", read_page},       {"selector", read_selector}, {"url", read_url},
    {"script", read_script},   {"map", read_map},           {"trace", read_trace},
    {"package", read_package}, {"talk", read_talk},         {0}};
