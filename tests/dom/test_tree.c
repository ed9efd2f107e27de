// Ownership and limits, and two seeded properties: no text upsets a parser, and a document that
// was changed step by step paints exactly as a fresh copy of it does.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "app/base/strbuf.h"
#include "app/model/dom/markup.h"
#include "app/model/dom/media.h"
#include "app/model/dom/selector.h"
#include "loop/memory.h"
#include "tests/dom/fixture.h"

#define PICK(seed, array) (array)[draw(seed, LL_COUNT(array))]

static size_t draw(uint64_t *seed, size_t below) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(*seed >> 33) % below;
}

static void a_held_node_outlives_its_parent_and_its_document(void **state) {
    (void)state;
    dom_document *document = dom_document_create((extent){10, 10});
    dom_node *parent = dom_add(dom_body(document), "div", NULL, NULL);
    dom_node *child = dom_retain(dom_add(parent, "p", "kept", "color: red"));
    dom_set_focus(document, child);
    dom_remove(parent);
    assert_null(dom_parent(child));
    assert_null(dom_focused(document));
    assert_null(dom_find_id(document, "kept"));
    dom_document_destroy(document);
    assert_string_equal(dom_id(child), "kept");
    dom_release(child);
}

static void limits_refuse_and_then_recover(void **state) {
    fixture *f = *state;
    size_t added = 0;
    while (dom_add(f->body, "i", NULL, NULL)) {
        added++;
    }
    assert_int_equal(added, DOM_MAX_NODES - 4);
    assert_int_equal(dom_refusal(f->document), DOM_TOO_MANY_NODES);
    assert_null(dom_parse_markup(f->document, "body", "<b></b>"));
    assert_int_equal(dom_set_text(f->body, ""), DOM_OK);

    char *text = memset(ll_alloc(DOM_MAX_TEXT / 2 + 1, 1), 'x', DOM_MAX_TEXT / 2);
    assert_int_equal(dom_set_text(f->body, text), DOM_OK);
    assert_int_equal(dom_set_attribute(f->body, "title", text), DOM_TOO_MUCH_TEXT);
    assert_null(dom_clone(f->body, true));
    free(text);
    dom_set_text(f->body, "");
    assert_true(dom_fullness(f->document) < 1e-4);
}

static dom_status refusal_of(fixture *f, const char *start, const char *format, int times) {
    strbuf markup = {0};
    strbuf_add(&markup, start);
    for (int i = 0; i < times; i++) {
        strbuf_printf(&markup, format, i);
    }
    dom_node *fragment = dom_parse_markup(f->document, "div", strbuf_text(&markup));
    dom_status status = fragment ? DOM_OK : dom_refusal(f->document);
    dom_release(fragment);
    strbuf_free(&markup);
    return status;
}

// Gumbo alone would take minutes for the large ones, and abort on those with foreign content.
static void markup_is_refused_at_the_limits_of_the_tree(void **state) {
    fixture *f = *state;
    assert_int_equal(refusal_of(f, "", "<div>%d", DOM_MAX_DEPTH - 1), DOM_OK);
    assert_int_equal(refusal_of(f, "", "<div>%d", 300000), DOM_TOO_DEEP);
    assert_int_equal(refusal_of(f, "<table>", "<b id=%d>", 300000), DOM_TOO_DEEP);
    assert_int_equal(refusal_of(f, "", "<li class=a>%d", 2000), DOM_OK);
    assert_int_equal(refusal_of(f, "<a", " a%d", 300000), DOM_TOO_MANY_ATTRIBUTES);
    assert_int_equal(refusal_of(f, "<table><svg><select><title><select><tr>", "", 0),
                     DOM_FOREIGN_MARKUP);
    assert_int_equal(refusal_of(f, "<table><math><th><mo><select></table>", "", 0),
                     DOM_FOREIGN_MARKUP);
    assert_true(dom_fullness(f->document) < 1e-4);
}

// Gumbo aborts on some mixtures. MARKUP_ROUNDS may ask for more of them.
static void any_mixture_of_tags_is_parsed_or_refused(void **state) {
    static const char *const tags[] = {"svg",
                                       "math",
                                       "mi",
                                       "annotation-xml encoding=text/html",
                                       "foreignObject",
                                       "desc",
                                       "title",
                                       "path",
                                       "table",
                                       "tr",
                                       "td",
                                       "th",
                                       "tbody",
                                       "caption",
                                       "colgroup",
                                       "col",
                                       "select",
                                       "option",
                                       "optgroup",
                                       "template",
                                       "frameset",
                                       "frame",
                                       "html",
                                       "head",
                                       "body",
                                       "form",
                                       "input",
                                       "button",
                                       "a",
                                       "b",
                                       "nobr",
                                       "p",
                                       "li",
                                       "script",
                                       "style",
                                       "noscript",
                                       "textarea",
                                       "isindex",
                                       "x-y",
                                       "object",
                                       "font",
                                       "rt",
                                       "br",
                                       "image",
                                       "mglyph"};
    static const char *const others[] = {"x",   " ", "<!--c-->", "<![CDATA[d]]>",
                                         "</>", "<", "&",        "\xff"};
    static const char *const contexts[] = {NULL, NULL, "body", "tr", "select", "template"};
    fixture *f = *state;
    const char *asked = getenv("MARKUP_ROUNDS");
    long rounds = asked ? strtol(asked, NULL, 10) : 20000;
    unsigned seed = 1;
    long parsed = 0;
    for (long round = 0; round < rounds; round++) {
        strbuf markup = {0};
        for (int count = 2 + rand_r(&seed) % 10; count > 0; count--) {
            size_t pick = (size_t)rand_r(&seed) / 16;
            // Half of the picks are among the first few, where foreign content meets tables.
            const char *tag = tags[pick % (rand_r(&seed) % 2 ? 20 : LL_COUNT(tags))];
            int form = rand_r(&seed) % 8;
            if (form == 0) {
                strbuf_add(&markup, others[pick % LL_COUNT(others)]);
            } else {
                strbuf_printf(&markup, form < 3 ? "</%s>" : "<%s>", tag);
            }
        }
        const char *context = contexts[(size_t)round % LL_COUNT(contexts)];
        dom_node *tree = dom_parse_markup(f->document, context, markup.data);
        if (!tree && dom_refusal(f->document) != DOM_FOREIGN_MARKUP) {
            fail_msg("%s was refused", markup.data);
        }
        parsed += tree != NULL;
        dom_release(tree);
        strbuf_free(&markup);
    }
    assert_true(parsed > rounds / 2);
    assert_true(dom_fullness(f->document) < 1e-4);
}

static void styles_are_sorted_by_what_is_lost(void **state) {
    fixture *f = *state;
    assert_int_equal(dom_style_add(f->body, "margin: 0 auto; will-change: left"), CSS_APPLIED);
    assert_int_equal(dom_style_set(f->body, "left", "10", false), CSS_IGNORED);
    assert_int_equal(dom_style_set(f->body, "box-shadow", "0 0 1px", false), CSS_COSMETIC);
    assert_int_equal(dom_style_set(f->body, "transform", "skew(1deg)", false), CSS_COSMETIC);
    assert_int_equal(dom_style_set(f->body, "display", "grid", false), CSS_UNMODELLED);
    assert_int_equal(dom_style_set(f->body, "width", "min(1px, 2%)", false), CSS_UNMODELLED);
    assert_int_equal(dom_style_set(f->body, "float", "left", false), CSS_UNMODELLED);
}

static const char *const styles[] = {
    "display: flex",
    "display: inline",
    "display: none",
    "display: block",
    "display: inline-block",
    "flex-direction: column",
    "flex-wrap: wrap",
    "flex: 1",
    "align-items: center",
    "gap: 3px",
    "position: absolute",
    "position: relative",
    "position: fixed",
    "position: static",
    "left: 10%",
    "inset: 2px",
    "width: 50%",
    "width: 60px",
    "height: 50%",
    "height: 3em",
    "width: inherit",
    "margin: 7px auto",
    "margin: -3px",
    "padding: 2%",
    "border: 2px solid",
    "overflow: hidden",
    "font-size: 1.2em",
    "font-size: 0.9rem",
    "font-weight: bold",
    "line-height: 2",
    "color: red",
    "white-space: pre-wrap",
    "white-space: nowrap",
    "text-align: center",
    "background: teal",
    "transform: rotate(9deg)",
    "transform: none",
    "opacity: 0.5",
    "z-index: 2",
    "min-height: 9vh",
    "list-style: decimal",
    "max-width: 40px",
    "box-sizing: border-box",
    "visibility: hidden",
};

static const char *const pieces[] = {
    "<div></div>",
    "<span>two words</span>",
    "some\ttext \n here ",
    "<button></button>",
    "<br>",
    "<ol><li>a<li>b</ol>",
    "<input value=v>",
    "<p class=a>p</p>",
    "<div id=x><b>b</b> c</div>",
    "<style>.a > *, p + p { padding: 4px }</style>",
    "<style>:nth-child(2) { color: blue } .a b { width: 9px }</style>",
};

static dom_node *any_node(const fixture *f, uint64_t *seed, bool element) {
    dom_node *chosen = f->body;
    size_t seen = 1;
    for (dom_node *at = f->body; (at = dom_following(at, f->body));) {
        if ((!element || dom_kind_of(at) == DOM_ELEMENT) && draw(seed, ++seen) == 0) {
            chosen = at;
        }
    }
    return chosen;
}

static void change_something(fixture *f, uint64_t *seed) {
    dom_node *element = any_node(f, seed, true);
    dom_node *other = any_node(f, seed, false);
    size_t kind = draw(seed, 16);
    if (kind < 8) {
        dom_style_add(element, PICK(seed, styles));
    } else if (kind < 12) {
        dom_node *fragment = dom_parse_markup(f->document, "body", PICK(seed, pieces));
        assert_int_equal(dom_insert(element, fragment, dom_first_child(element)), DOM_OK);
        dom_release(fragment);
    } else if (kind == 12) {
        dom_insert(element, other, NULL);
    } else if (kind == 13) {
        dom_set_attribute(element, "class", draw(seed, 2) ? "a" : NULL);
    } else if (kind == 14 && other != f->body) {
        dom_set_text(other, draw(seed, 2) ? "new text" : "");
    } else {
        dom_set_viewport(f->document, (extent){200 + (float)draw(seed, 600), 600});
    }
}

// Markup would not carry every tree, such as a block inside a paragraph.
static void copy_children(dom_node *from, dom_node *to) {
    for (size_t i = 0; dom_attribute_name(from, i); i++) {
        const char *name = dom_attribute_name(from, i);
        dom_set_attribute(to, name, dom_attribute(from, name));
    }
    for (dom_node *child = dom_first_child(from); child; child = dom_next(child)) {
        dom_node *copy = dom_create(dom_owner(to), dom_kind_of(child), dom_data(child));
        dom_insert(to, copy, NULL);
        copy_children(child, copy);
        dom_release(copy);
    }
}

static void assert_same_as_fresh(const fixture *f) {
    void *state = NULL;
    fixture_set_up(&state);
    fixture *fresh = state;
    dom_set_viewport(fresh->document, dom_viewport(f->document));
    copy_children(f->body, fresh->body);
    fixture_render(fresh);
    assert_int_equal(f->list.count, fresh->list.count);
    for (size_t i = 0; i < f->list.count; i++) {
        rect expected = fresh->list.items[i].rect;
        assert_rect(f->list.items[i].rect, expected.x, expected.y, expected.w, expected.h);
        assert_memory_equal(&f->list.items[i].color, &fresh->list.items[i].color, sizeof(color));
    }
    fixture_tear_down(&state);
}

static void updating_equals_starting_afresh(void **state) {
    fixture *f = *state;
    for (uint64_t round = 0; round < 60; round++) {
        uint64_t seed = round;
        dom_set_text(f->body, "");
        dom_set_attribute(f->body, "style", NULL);
        for (int step = 0; step < 100; step++) {
            change_something(f, &seed);
            if (draw(&seed, 3) == 0) {
                fixture_render(f);
                assert_same_as_fresh(f);
            }
        }
    }
}

static void no_text_upsets_a_parser(void **state) {
    static const char *const words[] = {
        "<",       ">",         "</",     "<style>", "<p ",      "<!--",
        "&#",      "&amp",      ";",      "=",       "\"",       "'",
        "\\",      " ",         "\n",     "(",       ")",        "[",
        "]",       "{",         "}",      ":",       ",",        "/",
        "*",       "+",         "-",      "~",       "#",        ".",
        "%",       "!",         "/*",     "0",       "1e38",     "9999999999999999999999",
        "px",      "n",         "a",      "\xff",    "\xe2\x82", "calc(",
        "rgb(",    "hsl(",      "scale(", "var(--",  ":not(",    ":nth-child(",
        "@media ", "min-width", "style=",
    };
    static const char *const names[] = {
        "--a",  "transition", "width",  "color",      "transform",        "border",
        "font", "flex",       "margin", "background", "transform-origin", "font-size"};
    fixture *f = *state;
    uint64_t seed = 1;
    for (int round = 0; round < 20000; round++) {
        char text[512] = "";
        char *end = text;
        for (size_t count = draw(&seed, 12); count > 0; count--) {
            end = stpcpy(end, PICK(&seed, words));
        }
        dom_node *fragment = dom_parse_markup(f->document, "body", text);
        assert_int_equal(dom_replace_children(f->body, fragment), DOM_OK);
        dom_release(fragment);
        dom_style_set(f->body, PICK(&seed, names), text, false);
        dom_style_add(f->body, text);
        dom_media_matches(f->document, text, strlen(text));
        bool unmodelled = false;
        dom_selector *selector = dom_selector_parse(text, strlen(text), &unmodelled);
        if (selector) {
            dom_selector_match(selector, f->body, NULL);
        }
        dom_selector_free(selector);
        free(dom_markup(f->body, MARKUP_OUTER));
        fixture_render(f);
        rect area = dom_bounding_rect(f->body);
        assert_true(isfinite(area.x + area.y + area.w + area.h));
        dom_set_attribute(f->body, "style", NULL);
    }
}

static void numbers_are_read_and_written_as_the_c_library_would(void **state) {
    fixture *f = *state;
    uint32_t random = 1;
    for (int i = 0; i < 20000; i++) {
        random = random * 1103515245U + 12345U;
        char given[48];
        char wanted[48];
        double number = ((double)(random >> 8) - 8e6) / pow(i % 2 ? 10 : 4, i % 13);
        snprintf(given, sizeof given, i % 5 ? "%.9gpx" : "%.3Epx", number);
        snprintf(wanted, sizeof wanted, "%gpx", strtof(given, NULL) + 0.0F);
        dom_style_set_longhand(f->body, CSS_LEFT, given);
        char *read = dom_style_get(f->body, "left");
        assert_string_equal(read, wanted);
        free(read);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_held_node_outlives_its_parent_and_its_document),
        FIXTURE_TEST(limits_refuse_and_then_recover),
        FIXTURE_TEST(markup_is_refused_at_the_limits_of_the_tree),
        FIXTURE_TEST(any_mixture_of_tags_is_parsed_or_refused),
        FIXTURE_TEST(styles_are_sorted_by_what_is_lost),
        FIXTURE_TEST(updating_equals_starting_afresh),
        FIXTURE_TEST(no_text_upsets_a_parser),
        FIXTURE_TEST(numbers_are_read_and_written_as_the_c_library_would),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
