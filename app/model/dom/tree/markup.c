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

#include "app/base/strbuf.h"
#include "app/base/word_list.h"
#include "app/model/dom/tree/tree.h"
#include "loop/memory.h"

enum {
    MAX_BYTES = 8 * DOM_MAX_TEXT,
    // An attribute takes three: itself, its name and its value.
    MAX_BLOCKS_PER_NODE = 4 * DOM_MAX_ATTRIBUTES,
    // Gumbo puts a document and an html element above the fragment.
    MAX_ANCESTORS = DOM_MAX_DEPTH + 2,
};

typedef struct {
    size_t size;
    alignas(max_align_t) char data[];
} block;

typedef struct {
    pool blocks;
    size_t bytes, count;
    size_t nodes, count_at_last_node;
    const GumboNode *newest; // the last block that has the size of a node
    bool has_cdata;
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

// Gumbo takes a foreign element with the name of one of HTML's for that one, and then fails its own
// assertions, as it does for some CDATA. Drawings have neither.
static bool is_unsafe_foreign(const parser_heap *heap, const GumboNode *node) {
    if (node->type != GUMBO_NODE_ELEMENT || node->v.element.tag_namespace == GUMBO_NAMESPACE_HTML) {
        return false;
    }
    return heap->has_cdata ||
           word_list_has("caption col colgroup frame frameset html optgroup option select tbody td "
                         "template tfoot th thead tr",
                         gumbo_normalized_tagname(node->v.element.tag));
}

static void *allocate(void *context, size_t size) {
    parser_heap *heap = context;
    if (heap->newest && is_unsafe_foreign(heap, heap->newest)) {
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
    block *added = pool_take(&heap->blocks, sizeof *added + size);
    added->size = size;
    heap->bytes += size;
    heap->count++;
    if (size == sizeof(GumboNode)) {
        heap->newest = memset(added->data, 0, size);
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
    heap->bytes -= freed->size;
    heap->count--;
    pool_give_back(&heap->blocks, freed, sizeof *freed + freed->size);
}

// NULL past a limit. The result lasts as long as the heap's blocks.
static const GumboOutput *parse(parser_heap *heap, const char *context_tag, const char *markup) {
    GumboOptions options = kGumboDefaultOptions;
    options.allocator = allocate;
    options.deallocator = deallocate;
    options.userdata = heap;
    options.max_errors = 0;
    options.fragment_context = context_tag ? gumbo_tag_enum(context_tag) : GUMBO_TAG_LAST;
    heap->has_cdata = strstr(markup, "<![CDATA[") != NULL;
    if (setjmp(heap->abandon)) {
        return NULL;
    }
    return gumbo_parse_with_options(&options, markup, strlen(markup));
}

// As it is written. The caller frees it.
static char *unknown_tag_of(const GumboElement *element) {
    // The source of a tag also holds any "</>" that was dropped before it.
    const char *source = element->original_tag.data;
    while (starts_with(source, "</>")) {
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
    if (!is_text(nodes, *index + 1)) {
        return dom_create(document, DOM_TEXT,
                          ((const GumboNode *)nodes->data[(*index)++])->v.text.text);
    }
    strbuf text = {0};
    for (; is_text(nodes, *index); ++*index) {
        strbuf_add(&text, ((const GumboNode *)nodes->data[*index])->v.text.text);
    }
    dom_node *node = dom_create(document, DOM_TEXT, strbuf_text(&text));
    strbuf_free(&text);
    return node;
}

static dom_node *create_like(dom_document *document, const GumboNode *source) {
    static const dom_namespace spaces[] = {[GUMBO_NAMESPACE_HTML] = NAMESPACE_HTML,
                                           [GUMBO_NAMESPACE_SVG] = NAMESPACE_SVG,
                                           [GUMBO_NAMESPACE_MATHML] = NAMESPACE_MATHML};
    if (source->type == GUMBO_NODE_COMMENT) {
        return dom_create(document, DOM_COMMENT, source->v.text.text);
    }
    dom_namespace space = spaces[source->v.element.tag_namespace];
    const char *known = gumbo_normalized_tagname(source->v.element.tag);
    if (*known && space != NAMESPACE_SVG) {
        return dom_create_element(document, space, known);
    }
    char *tag = *known ? ll_strdup(known) : unknown_tag_of(&source->v.element);
    css_to_lower(tag);
    const char *svg_tag = space == NAMESPACE_SVG
                              ? gumbo_normalize_svg_tagname(&(GumboStringPiece){tag, strlen(tag)})
                              : NULL;
    dom_node *element = dom_create_element(document, space, svg_tag ? svg_tag : tag);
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

// ---- Copying, a node at a time

typedef struct {
    dom_node *parent; // retained
    const GumboVector *children;
    size_t next;
} open_element;

struct dom_parser {
    parser_heap heap;
    char *markup; // gumbo points into it
    const GumboNode *latest;
    open_element *stack;
    size_t depth, capacity;
};

static void push(dom_parser *self, dom_node *parent, const GumboVector *children) {
    LL_APPEND(self->stack, self->depth, self->capacity,
              (open_element){dom_retain(parent), children, 0});
}

static void add_doctype(dom_node *root, const GumboDocument *source) {
    dom_node *doctype =
        source->has_doctype ? dom_create(root->document, DOM_DOCTYPE, source->name) : NULL;
    if (doctype) {
        dom_insert(root, doctype, NULL);
        dom_release(doctype);
    }
}

dom_parser *dom_parser_open(dom_node *parent, const char *context_tag, const char *markup) {
    if (strlen(markup) > DOM_MAX_TEXT) {
        parent->document->refusal = DOM_TOO_MUCH_TEXT;
        return NULL;
    }
    dom_parser *self = ll_alloc(1, sizeof *self);
    self->markup = ll_strdup(markup);
    const GumboOutput *output = parse(&self->heap, context_tag, self->markup);
    if (!output) {
        parent->document->refusal = self->heap.status;
        dom_parser_close(self);
        return NULL;
    }
    if (context_tag) {
        push(self, parent, &output->root->v.element.children);
    } else {
        add_doctype(parent, &output->document->v.document);
        push(self, parent, &output->document->v.document.children);
    }
    return self;
}

static dom_status fill_element(dom_parser *self, dom_node *element, const GumboElement *source) {
    dom_status status = copy_attributes(element, &source->attributes);
    element->started = source->tag == GUMBO_TAG_SCRIPT;
    bool is_code = source->tag == GUMBO_TAG_SCRIPT || source->tag == GUMBO_TAG_STYLE;
    if (status == DOM_OK && is_code && is_text(&source->children, 0)) {
        dom_node *text = take_text(element->document, &source->children, &(size_t){0});
        status = text ? dom_insert(element, text, NULL) : element->document->refusal;
        dom_release(text);
    } else if (source->tag != GUMBO_TAG_NOSCRIPT) { // which gumbo parses as if scripts were off
        push(self, element->content ? element->content : element, &source->children);
    }
    return status;
}

dom_status dom_parser_advance(dom_parser *self, dom_node **node) {
    *node = NULL;
    while (self->depth > 0 &&
           self->stack[self->depth - 1].next == self->stack[self->depth - 1].children->length) {
        dom_release(self->stack[--self->depth].parent);
    }
    if (self->depth == 0) {
        return DOM_OK;
    }
    open_element *top = &self->stack[self->depth - 1];
    dom_node *parent = top->parent;
    self->latest = top->children->data[top->next];
    *node = is_text(top->children, top->next)
                ? take_text(parent->document, top->children, &top->next)
                : create_like(parent->document, top->children->data[top->next++]);
    if (!*node) {
        return parent->document->refusal;
    }
    dom_status status = DOM_OK;
    if (is_element(self->latest)) {
        status = fill_element(self, *node, &self->latest->v.element);
    }
    return status == DOM_OK ? dom_insert(parent, *node, NULL) : status;
}

size_t dom_parser_offset(const dom_parser *self) {
    return self->latest && is_element(self->latest) ? self->latest->v.element.start_pos.offset : 0;
}

size_t dom_parser_content_offset(const dom_parser *self) {
    return dom_parser_offset(self) + self->latest->v.element.original_tag.length;
}

size_t dom_parser_attribute_offset(const dom_parser *self, const char *name) {
    const GumboAttribute *found = gumbo_get_attribute(&self->latest->v.element.attributes, name);
    const char *value = found && *found->value ? found->original_value.data : NULL;
    if (!value) {
        return dom_parser_offset(self);
    }
    return (size_t)(value - self->markup) + (*value == '"' || *value == '\'');
}

void dom_parser_close(dom_parser *self) {
    while (self->depth > 0) {
        dom_release(self->stack[--self->depth].parent);
    }
    pool_clear(&self->heap.blocks);
    free(self->stack);
    free(self->markup);
    free(self);
}

dom_node *dom_parse_markup(dom_document *document, const char *context_tag, const char *markup) {
    dom_node *fragment = dom_create(document, context_tag ? DOM_FRAGMENT : DOM_DOCUMENT, "");
    dom_parser *parser = fragment ? dom_parser_open(fragment, context_tag, markup) : NULL;
    dom_status status = parser ? DOM_OK : document->refusal;
    for (bool goes_on = parser != NULL; goes_on;) {
        dom_node *node = NULL;
        status = dom_parser_advance(parser, &node);
        goes_on = node && status == DOM_OK;
        dom_release(node);
    }
    if (parser) {
        dom_parser_close(parser);
    }
    if (status != DOM_OK) {
        document->refusal = status;
        dom_release(fragment);
        return NULL;
    }
    return fragment;
}
