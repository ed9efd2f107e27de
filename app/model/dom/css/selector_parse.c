// Reads selectors.
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <utf8proc.h>

#include "app/base/strbuf.h"
#include "app/base/word_list.h"
#include "app/model/dom/css/selector.h"
#include "app/model/dom/css/value.h"
#include "loop/memory.h"

enum { MAX_TESTS = 1000, MAX_NESTING = 16 };

typedef struct {
    const char *at;
    size_t tests, nesting;
    bool unmodelled;
} parser;

static bool skip_space(parser *p) {
    bool found = false;
    for (;;) {
        size_t length = strspn(p->at, DOM_SPACE);
        p->at += length;
        found |= length > 0;
        if (!starts_with(p->at, "/*")) {
            return found;
        }
        const char *close = strstr(p->at + 2, "*/");
        p->at = close ? close + 2 : strchr(p->at, '\0');
    }
}

static bool eat(parser *p, char expected) {
    bool found = *p->at == expected;
    p->at += found;
    return found;
}

// The end of the text closes whatever is open.
static bool eat_closing(parser *p, char expected) {
    return !*p->at || eat(p, expected);
}

static bool eat_word(parser *p, const char *word) {
    bool found = strncasecmp(p->at, word, strlen(word)) == 0;
    p->at += found ? strlen(word) : 0;
    return found;
}

static bool starts_name(char c) {
    return isalpha((unsigned char)c) || c == '_' || c == '\\' || (unsigned char)c > 0x7f;
}

// One byte, or what a backslash escapes.
static void read_character(parser *p, strbuf *out) {
    if (!eat(p, '\\') || (*p->at && !isxdigit((unsigned char)*p->at))) {
        strbuf_append(out, p->at++, 1);
        return;
    }
    char digits[7] = "";
    for (size_t i = 0; i < 6 && isxdigit((unsigned char)*p->at); i++) {
        digits[i] = *p->at++;
    }
    p->at += *p->at && strchr(DOM_SPACE, *p->at);
    int32_t code = (int32_t)strtol(digits, NULL, 16);
    uint8_t bytes[4];
    size_t length =
        (size_t)utf8proc_encode_char(code && utf8proc_codepoint_valid(code) ? code : 0xfffd, bytes);
    strbuf_append(out, (const char *)bytes, length);
}

// NULL if there is none.
static char *read_name(parser *p, bool lowered) {
    const char *first = p->at + (*p->at == '-');
    if (!starts_name(*first) && *first != '-') {
        return NULL;
    }
    strbuf name = {0};
    while (starts_name(*p->at) || isdigit((unsigned char)*p->at) || *p->at == '-') {
        read_character(p, &name);
    }
    return lowered ? css_to_lower(name.data) : name.data;
}

static char *read_string(parser *p) {
    strbuf text = {0};
    char quote = *p->at++;
    while (!eat_closing(p, quote)) {
        read_character(p, &text);
    }
    return strbuf_take(&text);
}

static bool read_attribute(parser *p, selector_test *test) {
    // HTML, "Case-sensitivity of selectors".
    static const char caseless[] =
        "accept accept-charset align alink axis bgcolor charset checked clear codetype color "
        "compact declare defer dir direction disabled enctype face frame hreflang http-equiv lang "
        "language link media method multiple nohref noresize noshade nowrap readonly rel rev rules "
        "scope scrolling selected shape target text type valign valuetype vlink";
    test->kind = TEST_ATTRIBUTE;
    skip_space(p);
    test->name = read_name(p, true);
    skip_space(p);
    if (test->name && *p->at && strchr("=~|^$*", *p->at)) {
        test->comparison = *p->at++;
        if (test->comparison != '=' && !eat(p, '=')) {
            return false;
        }
        skip_space(p);
        test->value = *p->at == '"' || *p->at == '\'' ? read_string(p) : read_name(p, false);
        skip_space(p);
        test->ignores_case = eat_word(p, "i") || word_list_has(caseless, test->name);
        skip_space(p);
    }
    if (test->value && test->ignores_case) {
        css_to_lower(test->value);
    }
    return test->name && (test->value || !test->comparison) && eat_closing(p, ']');
}

// A signed number, of which either part may be missing; 1 without digits.
static long read_term(parser *p, bool may_have_space, bool *has_digits) {
    long sign = eat(p, '-') ? -1 : 1;
    p->at += sign > 0 && *p->at == '+';
    if (may_have_space) {
        skip_space(p);
    }
    *has_digits = isdigit((unsigned char)*p->at);
    long value = *has_digits ? 0 : 1;
    for (; isdigit((unsigned char)*p->at); p->at++) {
        value = value > DOM_MAX_NODES ? value : value * 10 + (*p->at - '0');
    }
    return sign * value;
}

// an+b
static bool read_formula(parser *p, selector_test *test) {
    bool valid = true;
    skip_space(p);
    bool odd = eat_word(p, "odd");
    if (odd || eat_word(p, "even")) {
        test->step = 2;
        test->offset = odd;
    } else {
        test->offset = read_term(p, false, &valid);
        if (eat_word(p, "n")) {
            test->step = test->offset;
            skip_space(p);
            valid = true;
            test->offset = *p->at == '+' || *p->at == '-' ? read_term(p, true, &valid) : 0;
        }
    }
    skip_space(p);
    p->unmodelled = eat_word(p, "of");
    return valid && !p->unmodelled;
}

static dom_selector *read_list(parser *p);

// Whether a browser knows that pseudo-class. Libraries tell their own, such as jQuery's :visible,
// by the syntax error.
static bool is_real_class(parser *p, const char *name) {
    if (strcmp(name, "has") == 0 && eat(p, '(') && !strchr(">+~ ", *p->at)) {
        dom_selector *inner = read_list(p);
        bool is_valid = inner || p->unmodelled;
        dom_selector_free(inner);
        return is_valid;
    }
    return name[0] == '-' ||
           word_list_has(
               "active-view-transition after any-link autofill before default defined dir "
               "first-letter first-line focus-visible focus-within fullscreen has host "
               "host-context in-range indeterminate invalid lang link modal only-of-type "
               "open optional out-of-range picture-in-picture placeholder-shown "
               "popover-open read-only read-write required state target user-invalid "
               "user-valid valid visited",
               name);
}

static bool read_pseudo(parser *p, selector_test *test) {
    static const struct {
        const char *name;
        selector_test_kind kind;
        unsigned counting;
    } classes[] = {
        {"first-child", TEST_NTH, 0},
        {"nth-child", TEST_NTH, 0},
        {"last-child", TEST_NTH, NTH_FROM_END},
        {"nth-last-child", TEST_NTH, NTH_FROM_END},
        {"first-of-type", TEST_NTH, NTH_OF_TYPE},
        {"nth-of-type", TEST_NTH, NTH_OF_TYPE},
        {"last-of-type", TEST_NTH, NTH_OF_TYPE | NTH_FROM_END},
        {"nth-last-of-type", TEST_NTH, NTH_OF_TYPE | NTH_FROM_END},
        {"only-child", TEST_ONLY_CHILD, 0},
        {"is", TEST_IS, 0},
        {"where", TEST_WHERE, 0},
        {"not", TEST_NOT, 0},
        {"empty", TEST_EMPTY, 0},
        {"root", TEST_ROOT, 0},
        {"scope", TEST_SCOPE, 0},
        {"checked", TEST_CHECKED, 0},
        {"disabled", TEST_DISABLED, 0},
        {"enabled", TEST_ENABLED, 0},
        {"focus", TEST_FOCUS, 0},
        {"hover", TEST_HOVER, 0},
        {"active", TEST_ACTIVE, 0},
    };
    bool is_element = eat(p, ':');
    test->name = read_name(p, true);
    size_t row = 0;
    while (test->name && row < LL_COUNT(classes) && strcmp(classes[row].name, test->name) != 0) {
        row++;
    }
    if (!test->name || is_element || row == LL_COUNT(classes)) {
        p->unmodelled = test->name && (is_element || is_real_class(p, test->name));
        return false;
    }
    test->kind = classes[row].kind;
    test->counting = classes[row].counting;
    test->offset = 1;
    if (test->kind >= TEST_IS && test->kind <= TEST_NOT) {
        test->inner = eat(p, '(') ? read_list(p) : NULL;
        // A browser leaves out what is not valid in :is() and :where().
        p->unmodelled |= !test->inner && test->kind != TEST_NOT;
        return test->inner && eat_closing(p, ')');
    }
    return !starts_with(test->name, "nth") ||
           (eat(p, '(') && read_formula(p, test) && eat_closing(p, ')'));
}

static void test_class(selector_test *test, char *name) {
    test->kind = TEST_ATTRIBUTE;
    test->name = ll_strdup("class");
    test->comparison = '~';
    test->value = name;
}

static bool read_test(parser *p, selector_test *test) {
    if (eat(p, '#')) {
        test->kind = TEST_ID;
        return (test->value = read_name(p, false)) != NULL;
    }
    if (eat(p, '.')) {
        test_class(test, read_name(p, false));
        return test->value != NULL;
    }
    if (eat(p, '[')) {
        return read_attribute(p, test);
    }
    if (eat(p, ':')) {
        return read_pseudo(p, test);
    }
    if (*p->at == '&' || *p->at == '|') { // nesting and namespaces
        p->unmodelled = true;
        return false;
    }
    test->kind = eat(p, '*') ? TEST_ANY : TEST_TAG;
    return test->combinator && (test->kind == TEST_ANY || (test->name = read_name(p, true)));
}

static selector_test *add_test(dom_selector *selector, char combinator) {
    LL_APPEND(selector->tests, selector->count, selector->capacity,
              (selector_test){.combinator = combinator});
    return &selector->tests[selector->count - 1];
}

static void note_dependencies(dom_selector *selector, const selector_test *test) {
    selector->depends_on_siblings |= test->combinator == '+' || test->combinator == '~' ||
                                     test->kind == TEST_NTH || test->kind == TEST_ONLY_CHILD ||
                                     test->kind == TEST_EMPTY ||
                                     (test->inner && test->inner->depends_on_siblings);
    selector->depends_on_state |=
        test->kind >= TEST_FOCUS || (test->inner && test->inner->depends_on_state);
}

static dom_selector *read_list(parser *p) {
    dom_selector *selector = ll_alloc(1, sizeof *selector);
    bool valid = ++p->nesting <= MAX_NESTING;
    skip_space(p);
    for (char combinator = ','; valid;) {
        selector_test *test = add_test(selector, combinator);
        valid = ++p->tests <= MAX_TESTS && read_test(p, test);
        note_dependencies(selector, test);
        combinator = skip_space(p) ? ' ' : '\0';
        if (!*p->at || *p->at == ')') {
            break;
        }
        if (strchr(",>+~", *p->at)) {
            combinator = *p->at++;
            skip_space(p);
        }
    }
    p->nesting--;
    if (!valid) {
        dom_selector_free(selector);
    }
    return valid ? selector : NULL;
}

dom_selector *dom_selector_parse(const char *text, size_t length, bool *unmodelled) {
    char *copy = ll_strndup(text, length);
    parser p = {.at = copy};
    dom_selector *selector = read_list(&p);
    if (*p.at) {
        dom_selector_free(selector);
        selector = NULL;
    }
    *unmodelled = p.unmodelled;
    free(copy);
    return selector;
}

dom_selector *dom_selector_for(dom_selector_kind kind, const char *text) {
    dom_selector *selector = ll_alloc(1, sizeof *selector);
    if (kind == SELECT_CLASSES) {
        css_span rest = css_span_of(text);
        for (css_span word; (word = css_take(&rest, DOM_SPACE)).length > 0;) {
            test_class(add_test(selector, selector->count > 0 ? '\0' : ','),
                       ll_strndup(word.start, word.length));
        }
    } else if (kind == SELECT_NAME) {
        *add_test(selector, ',') = (selector_test){.kind = TEST_ATTRIBUTE,
                                                   .combinator = ',',
                                                   .comparison = '=',
                                                   .name = ll_strdup("name"),
                                                   .value = ll_strdup(text)};
    } else {
        *add_test(selector, ',') =
            (selector_test){.kind = strcmp(text, "*") == 0 ? TEST_ANY : TEST_TAG,
                            .combinator = ',',
                            .name = ll_strdup(text)};
    }
    return selector;
}

void dom_selector_free(dom_selector *selector) {
    if (!selector) {
        return;
    }
    for (size_t i = 0; i < selector->count; i++) {
        free(selector->tests[i].name);
        free(selector->tests[i].value);
        dom_selector_free(selector->tests[i].inner);
    }
    free(selector->tests);
    free(selector);
}
