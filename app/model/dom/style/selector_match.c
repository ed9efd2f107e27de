// Matches selectors from right to left. A failure says how far it holds, so that no chain of
// combinators takes exponential time.
#include <stdlib.h>
#include <string.h>

#include "app/base/word_list.h"
#include "app/model/dom/css/selector.h"
#include "app/model/dom/tree/tree.h"
#include "loop/memory.h"

typedef enum { MATCHES, FAILS_HERE, FAILS_FOR_SIBLINGS, FAILS_EVERYWHERE } match_result;

enum { MAX_SEARCH_TESTS = 50000000 };
enum { WEIGHT_TAG = 1, WEIGHT_CLASS = 1 << 10, WEIGHT_ID = 1 << 20 };

void dom_selector_begin_search(dom_document *document) {
    document->selector_tests = 0;
}

bool css_may_test(dom_document *document) {
    meter_add(&document->meter, COST_SELECTOR_TEST, 1);
    if (++document->selector_tests == MAX_SEARCH_TESTS) {
        tree_report(document, CSS_TOO_LARGE, css_span_of("a selector"),
                    css_span_of("over 50 million tests in one search"));
    }
    return document->selector_tests < MAX_SEARCH_TESTS;
}

static bool compare_value(const selector_test *test, const char *actual) {
    size_t length = strlen(test->value);
    switch (test->comparison) {
    case '~':
        return word_list_has(actual, test->value);
    case '|':
        return strncmp(actual, test->value, length) == 0 &&
               (!actual[length] || actual[length] == '-');
    case '^':
        return length > 0 && strncmp(actual, test->value, length) == 0;
    case '$':
        return length > 0 && strlen(actual) >= length &&
               strcmp(strchr(actual, 0) - length, test->value) == 0;
    case '*':
        return length > 0 && strstr(actual, test->value);
    default:
        return strcmp(actual, test->value) == 0;
    }
}

static bool test_attribute(const selector_test *test, dom_node *element) {
    const char *actual = dom_attribute(element, test->name);
    if (!actual || !test->comparison) {
        return actual != NULL;
    }
    char *lowered = test->ignores_case ? css_to_lower(ll_strdup(actual)) : NULL;
    bool matches = compare_value(test, lowered ? lowered : actual);
    free(lowered);
    return matches;
}

static bool is_empty(const dom_node *element) {
    const dom_node *child = element->first;
    while (child && (child->kind == DOM_COMMENT || !*child->data)) {
        child = child->next;
    }
    return !child;
}

static const dom_node *counted_sibling(const dom_node *element, unsigned counting) {
    const dom_node *at = element;
    do {
        at = counting & NTH_FROM_END ? dom_element_from(at->next)
                                     : dom_element_back_from(at->previous);
    } while (at && counting & NTH_OF_TYPE && !dom_has_tag(at, element->data));
    return at;
}

static bool test_position(selector_test *test, const dom_node *element) {
    uint64_t version = element->document->element_moves;
    long position = 1;
    if (test->counted && test->counted_version == version &&
        test->counted == counted_sibling(element, test->counting & NTH_OF_TYPE)) {
        position = test->position + (test->counting & NTH_FROM_END ? -1 : 1);
    } else {
        for (const dom_node *at = element; (at = counted_sibling(at, test->counting));) {
            if (!css_may_test(element->document) ||
                (++position > test->offset && test->step <= 0)) {
                return false;
            }
        }
    }
    test->counted = element;
    test->position = position;
    test->counted_version = version;
    long distance = position - test->offset;
    return test->step == 0 ? distance == 0
                           : distance % test->step == 0 && distance / test->step >= 0;
}

static bool passes(selector_test *test, dom_node *element, const dom_node *scope) {
    const dom_document *document = element->document;
    switch (test->kind) {
    case TEST_ANY:
        return true;
    case TEST_TAG:
        return dom_has_tag(element, test->name);
    case TEST_ID:
        return strcmp(dom_id(element), test->value) == 0;
    case TEST_ATTRIBUTE:
        return test_attribute(test, element);
    case TEST_NTH:
        return test_position(test, element);
    case TEST_ONLY_CHILD:
        return !counted_sibling(element, 0) && !counted_sibling(element, NTH_FROM_END);
    case TEST_IS:
    case TEST_WHERE:
    case TEST_NOT:
        return (dom_selector_match(test->inner, element, scope) > 0) != (test->kind == TEST_NOT);
    case TEST_EMPTY:
        return is_empty(element);
    case TEST_ROOT:
    case TEST_SCOPE:
        return test->kind == TEST_SCOPE && scope ? element == scope : tree_is_html(element);
    case TEST_CHECKED:
        return dom_input_is(element, "checkbox radio") && dom_is_checked(element);
    case TEST_DISABLED:
        return dom_is_disabled(element);
    case TEST_ENABLED:
        return dom_has_tag_among(element, "button fieldset input select textarea") &&
               !dom_is_disabled(element);
    case TEST_FOCUS:
        return element == document->focused;
    default:
        return dom_contains(element,
                            test->kind == TEST_HOVER ? document->hovered : document->pressed);
    }
}

static match_result match_from(selector_test *test, dom_node *element, const dom_node *scope) {
    for (;; test--) {
        if (!css_may_test(element->document)) {
            return FAILS_EVERYWHERE;
        }
        if (!passes(test, element, scope)) {
            return FAILS_HERE;
        }
        if (test->combinator) {
            break;
        }
    }
    char combinator = test->combinator;
    bool upwards = combinator == ' ' || combinator == '>';
    for (dom_node *at = element; combinator != ',';) {
        at = upwards ? at->parent : dom_element_back_from(at->previous);
        if (!at || at->kind != DOM_ELEMENT) {
            return upwards ? FAILS_EVERYWHERE : FAILS_FOR_SIBLINGS;
        }
        match_result found = match_from(test - 1, at, scope);
        if (found == MATCHES || found == FAILS_EVERYWHERE || combinator == '+') {
            return found;
        }
        if (combinator == '>' || (combinator == '~' && found == FAILS_FOR_SIBLINGS)) {
            return FAILS_FOR_SIBLINGS;
        }
    }
    return MATCHES;
}

static uint32_t weight(const selector_test *test);

// Of the most specific selector in a list.
static uint32_t greatest_weight(const dom_selector *list) {
    uint32_t greatest = 0;
    uint32_t sum = 0;
    for (size_t i = 0; i < list->count; i++) {
        sum = (list->tests[i].combinator == ',' ? 0 : sum) + weight(&list->tests[i]);
        greatest = sum > greatest ? sum : greatest;
    }
    return greatest;
}

static uint32_t weight(const selector_test *test) {
    switch (test->kind) {
    case TEST_IS:
    case TEST_NOT:
        return greatest_weight(test->inner);
    case TEST_ANY:
    case TEST_WHERE:
        return 0;
    case TEST_TAG:
        return WEIGHT_TAG;
    case TEST_ID:
        return WEIGHT_ID;
    default:
        return WEIGHT_CLASS;
    }
}

uint32_t dom_selector_match(dom_selector *selector, dom_node *element, const dom_node *scope) {
    uint32_t best = 0;
    uint32_t sum = 1;
    for (size_t i = 0; element->kind == DOM_ELEMENT && i < selector->count &&
                       element->document->selector_tests < MAX_SEARCH_TESTS;
         i++) {
        sum += weight(&selector->tests[i]);
        if (i + 1 == selector->count || selector->tests[i + 1].combinator == ',') {
            if (sum > best && match_from(&selector->tests[i], element, scope) == MATCHES) {
                best = sum;
            }
            sum = 1;
        }
    }
    return best;
}
