// Parses HTML with gumbo, and copies its tree into nodes.
//
// Gumbo has no limits, and takes quadratic time for deep nesting or many attributes. Its one hook
// is the allocator, so that is where the limits are checked, and where a parse is abandoned.
#include "app/model/dom/markup.h"

#include <gumbo.h>
#include <setjmp.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

#include "app/base/strbuf.h"
#include "app/model/dom/tree/tree.h"
#include "loop/memory.h"

enum {
    MAX_BYTES = 8 * DOM_MAX_TEXT,
    // An attribute takes three: itself, its name and its value.
    MAX_BLOCKS_PER_NODE = 4 * DOM_MAX_ATTRIBUTES,
    // Gumbo puts a document and an html element above the fragment.
    MAX_ANCESTORS = DOM_MAX_DEPTH + 2,
};

typedef struct block {
    LIST_ENTRY(block) link;
    size_t size;
    alignas(max_align_t) char data[];
} block;

typedef struct {
    LIST_HEAD(, block) blocks;
    size_t bytes, count;
    size_t nodes, count_at_last_node;
    const GumboNode *newest; // the last block that has the size of a node
    dom_status status;
    jmp_buf abandon;
} parser_heap;

static _Noreturn void abandon(parser_heap *heap, dom_status status) {
    heap->status = status;
    longjmp(heap->abandon, 1);
}

// Text or a list of pointers may have that size too, but neither starts with so small a number.
static bool is_node(const GumboNode *candidate) {
    return candidate && candidate->type > GUMBO_NODE_DOCUMENT &&
           candidate->type <= GUMBO_NODE_TEMPLATE;
}

static void check_node(parser_heap *heap, const GumboNode *node) {
    heap->count_at_last_node = heap->count;
    if (++heap->nodes > DOM_MAX_NODES) {
        abandon(heap, DOM_TOO_MANY_NODES);
    }
    for (size_t ancestors = 0; (node = node->parent);) {
        if (++ancestors > MAX_ANCESTORS) {
            abandon(heap, DOM_TOO_DEEP);
        }
    }
}

static void *allocate(void *context, size_t size) {
    parser_heap *heap = context;
    // Some misnested foreign content fails gumbo's own assertions, so it gets no further.
    if (heap->newest && heap->newest->type == GUMBO_NODE_ELEMENT &&
        heap->newest->v.element.tag_namespace != GUMBO_NAMESPACE_HTML) {
        abandon(heap, DOM_FOREIGN_MARKUP);
    }
    // By the time that gumbo asks for another node, it has filled in the one before.
    if (size == sizeof(GumboNode) && is_node(heap->newest)) {
        check_node(heap, heap->newest);
    }
    if (heap->count > heap->count_at_last_node + MAX_BLOCKS_PER_NODE) {
        abandon(heap, DOM_TOO_MANY_ATTRIBUTES);
    }
    if (heap->bytes + size > MAX_BYTES) {
        abandon(heap, DOM_TOO_MUCH_TEXT);
    }
    block *added = ll_alloc(1, sizeof *added + size);
    added->size = size;
    LIST_INSERT_HEAD(&heap->blocks, added, link);
    heap->bytes += size;
    heap->count++;
    if (size == sizeof(GumboNode)) {
        heap->newest = (const void *)added->data;
    }
    return added->data;
}

static void deallocate(void *context, void *data) {
    parser_heap *heap = context;
    if (!data) {
        return;
    }
    if (data == heap->newest) {
        heap->newest = NULL;
    }
    block *freed = (void *)((char *)data - offsetof(block, data));
    LIST_REMOVE(freed, link);
    heap->bytes -= freed->size;
    heap->count--;
    free(freed);
}

// NULL past a limit. The result lasts as long as the heap's blocks.
static const GumboOutput *parse(parser_heap *heap, const char *context_tag, const char *markup) {
    GumboOptions options = kGumboDefaultOptions;
    options.allocator = allocate;
    options.deallocator = deallocate;
    options.userdata = heap;
    options.max_errors = 0;
    options.fragment_context = gumbo_tag_enum(context_tag);
    if (setjmp(heap->abandon)) {
        return NULL;
    }
    return gumbo_parse_with_options(&options, markup, strlen(markup));
}

// The caller frees it.
static char *tag_of(const GumboElement *element) {
    if (element->tag != GUMBO_TAG_UNKNOWN) {
        return ll_strdup(gumbo_normalized_tagname(element->tag));
    }
    // The source of a tag also holds any "</>" that was dropped before it.
    const char *source = element->original_tag.data;
    while (strncmp(source, "</>", 3) == 0) {
        source += 3;
    }
    return ll_strndup(source + 1, strcspn(source + 1, DOM_SPACE "/>"));
}

static bool is_element(const GumboNode *source) {
    return source->type == GUMBO_NODE_ELEMENT || source->type == GUMBO_NODE_TEMPLATE;
}

static bool is_text(const GumboVector *nodes, size_t index) {
    const GumboNode *source = index < nodes->length ? nodes->data[index] : NULL;
    return source && !is_element(source) && source->type != GUMBO_NODE_COMMENT;
}

// Gumbo leaves text that it moved out of a table in pieces, which are joined here.
static dom_node *take_text(dom_document *document, const GumboVector *nodes, size_t *index) {
    strbuf text = {0};
    for (; is_text(nodes, *index); ++*index) {
        strbuf_add(&text, ((const GumboNode *)nodes->data[*index])->v.text.text);
    }
    dom_node *node = dom_create(document, DOM_TEXT, strbuf_text(&text));
    strbuf_free(&text);
    return node;
}

static dom_node *create_like(dom_document *document, const GumboNode *source) {
    if (source->type == GUMBO_NODE_COMMENT) {
        return dom_create(document, DOM_COMMENT, source->v.text.text);
    }
    char *tag = tag_of(&source->v.element);
    dom_node *element = dom_create(document, DOM_ELEMENT, tag);
    free(tag);
    return element;
}

static dom_status copy_attributes(dom_node *element, const GumboVector *attributes) {
    dom_status status = DOM_OK;
    for (size_t i = 0; i < attributes->length && status == DOM_OK; i++) {
        const GumboAttribute *attribute = attributes->data[i];
        status = dom_set_attribute(element, attribute->name, attribute->value);
    }
    return status;
}

static dom_status copy_children(dom_node *parent, const GumboVector *children) {
    dom_status status = DOM_OK;
    for (size_t i = 0; i < children->length && status == DOM_OK;) {
        const GumboNode *source = children->data[i];
        dom_node *node = is_text(children, i) ? take_text(parent->document, children, &i)
                                              : create_like(parent->document, children->data[i++]);
        status = node ? dom_insert(parent, node, NULL) : parent->document->refusal;
        if (status == DOM_OK && is_element(source)) {
            status = copy_attributes(node, &source->v.element.attributes);
        }
        if (status == DOM_OK && is_element(source)) {
            status = copy_children(node, &source->v.element.children);
        }
        dom_release(node);
    }
    return status;
}

static dom_status parse_into(dom_node *fragment, const char *context_tag, const char *markup) {
    if (strlen(markup) > DOM_MAX_TEXT) {
        return DOM_TOO_MUCH_TEXT;
    }
    parser_heap heap = {0};
    const GumboOutput *output = parse(&heap, context_tag, markup);
    dom_status status =
        output ? copy_children(fragment, &output->root->v.element.children) : heap.status;
    for (block *at = LIST_FIRST(&heap.blocks), *next = NULL; at; at = next) {
        next = LIST_NEXT(at, link);
        free(at);
    }
    return status;
}

dom_node *dom_parse_markup(dom_document *document, const char *context_tag, const char *markup) {
    dom_node *fragment = dom_create(document, DOM_FRAGMENT, "");
    dom_status status = fragment ? parse_into(fragment, context_tag, markup) : document->refusal;
    if (status != DOM_OK) {
        document->refusal = status;
        dom_release(fragment);
        return NULL;
    }
    return fragment;
}
