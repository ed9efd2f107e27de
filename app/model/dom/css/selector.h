// A parsed selector: a flat list of tests, which is matched from right to left.
#pragma once

#include "app/model/dom/selector.h"

typedef enum {
    TEST_ANY,
    TEST_TAG,
    TEST_ID,
    TEST_ATTRIBUTE, // a class is [class~=value]
    TEST_NTH,
    TEST_ONLY_CHILD,
    TEST_IS,
    TEST_WHERE,
    TEST_NOT,
    TEST_EMPTY,
    TEST_ROOT,
    TEST_SCOPE,
    TEST_CHECKED,
    TEST_DISABLED,
    TEST_ENABLED,
    TEST_FOCUS,
    TEST_HOVER,
    TEST_ACTIVE,
} selector_test_kind;

enum { NTH_FROM_END = 1, NTH_OF_TYPE = 2 };

typedef struct {
    selector_test_kind kind;
    // What joins it to the test before: ' ', '>', '+' or '~'; ',' if it starts a selector; 0 if
    // both are about one element.
    char combinator;
    char comparison;   // the character before an attribute's '=', or '=' itself; 0 for presence
    bool ignores_case; // and the value is in lower case
    char *name, *value;
    dom_selector *inner;
    unsigned counting;
    long step, offset;
    // The last element that was counted, so that going through siblings takes linear time.
    const dom_node *counted;
    long position;
    uint64_t counted_version;
} selector_test;

struct dom_selector {
    selector_test *tests;
    size_t count, capacity;
    bool depends_on_siblings; // a change to one element can change what its siblings match
    bool depends_on_state;    // focus, hover or press
};

// Counts one test against the limit of the present search.
bool css_may_test(dom_document *document);
