// Answers media queries for a screen with a mouse, the viewport's size and the theme's brightness.
#include "app/model/dom/media.h"

#include <string.h>

#include "app/model/dom/tree/tree.h"
#include "loop/memory.h"

// `comparison` holds the orders that pass, of '<', '=' and '>'.
static dom_media_answer compare_size(const dom_document *document, css_span name,
                                     css_span comparison, css_span value) {
    css_length length;
    if (!css_span_among(name, "width height") || !css_parse_length(value, &length, NULL)) {
        return MEDIA_UNMODELLED;
    }
    float actual = css_span_is(name, "width") ? document->viewport.w : document->viewport.h;
    float bound = css_length_px(length, &(css_scale){16, 16, document->viewport});
    int order = '=';
    if (actual != bound) {
        order = actual < bound ? '<' : '>';
    }
    return memchr(comparison.start, order, comparison.length) ? MEDIA_YES : MEDIA_NO;
}

static dom_media_answer test_feature(const dom_document *document, css_span feature) {
    const char *const answers[][2] = {
        {"orientation", document->viewport.w > document->viewport.h ? "landscape" : "portrait"},
        {"prefers-color-scheme", document->theme == &theme_light ? "light" : "dark"},
        {"prefers-reduced-motion", "no-preference"},
        {"hover any-hover", "hover"},
        {"pointer any-pointer", "fine"},
    };
    css_span rest = feature;
    css_span name = css_take(&rest, ":<>=");
    css_span value = css_take(&rest, "=");
    for (size_t i = 0; i < LL_COUNT(answers); i++) {
        if (css_span_among(name, answers[i][0])) {
            bool on = value.length == 0 && strcmp(answers[i][1], "no-preference") != 0;
            return on || css_span_is(value, answers[i][1]) ? MEDIA_YES : MEDIA_NO;
        }
    }
    if (value.length == 0) {
        return MEDIA_UNMODELLED;
    }
    css_span between = {name.start + name.length, (size_t)(value.start - name.start) - name.length};
    css_span prefix = {name.start, name.length > 4 ? 4 : 0};
    if (css_span_among(prefix, "min- max-")) {
        return compare_size(document, (css_span){name.start + 4, name.length - 4},
                            css_span_of(css_span_is(prefix, "min-") ? ">=" : "<="), value);
    }
    return compare_size(document, name,
                        css_span_is(css_trim(between), ":") ? css_span_of("=") : between, value);
}

static dom_media_answer test_query(const dom_document *document, css_span query) {
    bool negated = false;
    bool matches = true;
    for (css_span word; (word = css_take(&query, DOM_SPACE)).length > 0;) {
        css_span name;
        css_span feature;
        dom_media_answer answer = css_span_is(word, "print") ? MEDIA_NO : MEDIA_YES;
        if (css_split_call(word, &name, &feature)) {
            answer = test_feature(document, feature);
        } else if (!css_span_among(word, "not only and all screen print")) {
            answer = MEDIA_UNMODELLED;
        }
        if (answer == MEDIA_UNMODELLED) {
            return answer;
        }
        negated |= css_span_is(word, "not");
        matches &= answer == MEDIA_YES;
    }
    return matches != negated ? MEDIA_YES : MEDIA_NO;
}

dom_media_answer dom_media_matches(const dom_document *document, const char *query, size_t length) {
    css_span rest = css_trim((css_span){query, length});
    dom_media_answer best = rest.length == 0 ? MEDIA_YES : MEDIA_NO;
    for (css_span one; (one = css_take(&rest, ",")).length > 0;) {
        dom_media_answer answer = test_query(document, one);
        best = answer > best ? answer : best;
    }
    return best;
}
