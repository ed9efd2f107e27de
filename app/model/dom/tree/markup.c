// Reads well-formed HTML, with the end tags that people leave out. Misnested
// tags are closed where a browser would rearrange them.
#include "app/model/dom/markup.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "app/model/dom/tree/tree.h"
#include "loop/memory.h"

static const char block_tags[] =
    "address article aside blockquote dd div dl dt figure footer form h1 "
    "h2 h3 h4 h5 h6 header hr li main nav ol p pre section table ul";

static const struct {
    const char *name, *text;
} entities[] = {
    {"&amp;", "&"},    {"&lt;", "<"},    {"&gt;", ">"},     {"&nbsp;", "\u00a0"}, {"&quot;", "\""},
    {"&apos;", "'"},   {"&copy;", "©"},  {"&reg;", "®"},    {"&deg;", "°"},       {"&micro;", "µ"},
    {"&middot;", "·"}, {"&times;", "×"}, {"&divide;", "÷"}, {"&plusmn;", "±"},    {"&laquo;", "«"},
    {"&raquo;", "»"},  {"&ndash;", "–"}, {"&mdash;", "—"},  {"&lsquo;", "‘"},     {"&rsquo;", "’"},
    {"&ldquo;", "“"},  {"&rdquo;", "”"}, {"&bull;", "•"},   {"&hellip;", "…"},    {"&euro;", "€"},
    {"&pound;", "£"},  {"&larr;", "←"},  {"&uarr;", "↑"},   {"&rarr;", "→"},      {"&darr;", "↓"},
    {"&le;", "≤"},     {"&ge;", "≥"},    {"&ne;", "≠"},     {"&check;", "✓"},     {"&hearts;", "♥"},
};

typedef struct {
    const char *at;
    dom_node *open; // the element that is being filled, or the fragment
    dom_status status;
    const dom_node *context; // that the fragment stands for
} parser;

bool dom_holds_raw_text(const dom_node *element) {
    return dom_has_tag_among(element, "style script");
}

static char *put_character(char *out, unsigned long code) {
    if (code == 0 || code > 0x10ffff || (code >= 0xd800 && code < 0xe000)) {
        code = 0xfffd;
    }
    int extra = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (char)((extra > 0 ? 0xff80UL >> extra : 0) | code >> 6 * extra);
    while (extra-- > 0) {
        *out++ = (char)(0x80 | (code >> 6 * extra & 0x3f));
    }
    return out;
}

// Returns what follows the entity, or NULL if there is none here.
static const char *decode_entity(dom_document *document, const char *at, char **out) {
    bool hex = at[1] == '#' && tolower((unsigned char)at[2]) == 'x';
    if (at[1] == '#' && (hex ? isxdigit((unsigned char)at[3]) : isdigit((unsigned char)at[2]))) {
        char *end = NULL;
        *out = put_character(*out, strtoul(at + 2 + hex, &end, hex ? 16 : 10));
        return end + (*end == ';');
    }
    size_t length = 1;
    while (isalnum((unsigned char)at[length])) {
        length++;
    }
    if (length == 1 || at[length++] != ';') {
        return NULL;
    }
    for (size_t i = 0; i < LL_COUNT(entities); i++) {
        if (strncmp(at, entities[i].name, length) == 0) {
            *out = stpcpy(*out, entities[i].text);
            return at + length;
        }
    }
    tree_report(document, CSS_COSMETIC, (css_span){at, length}, css_span_of(""));
    return NULL;
}

// In place: no entity is shorter than what it stands for.
static char *decode(dom_document *document, char *text) {
    char *out = text;
    for (const char *at = text; *at;) {
        const char *after = *at == '&' ? decode_entity(document, at, &out) : NULL;
        if (!after) {
            *out++ = *at++;
        }
        at = after ? after : at;
    }
    *out = '\0';
    return text;
}

static char *take_until(parser *p, const char *end) {
    end = end ? end : strchr(p->at, '\0');
    char *text = ll_strndup(p->at, (size_t)(end - p->at));
    p->at = end;
    return text;
}

static char *take_name(parser *p) {
    char *name = take_until(p, p->at + 1 + strcspn(p->at + 1, CSS_SPACE "/>="));
    for (char *c = name; *c; c++) {
        *c = (char)tolower((unsigned char)*c);
    }
    return name;
}

static void skip_past(parser *p, const char *mark) {
    const char *found = strstr(p->at, mark);
    p->at = found ? found + strlen(mark) : strchr(p->at, '\0');
}

// Frees `data`. Returns the node, or NULL.
static dom_node *add(parser *p, dom_kind kind, char *data) {
    dom_document *document = p->open->document;
    dom_node *node = dom_create(document, kind, data);
    p->status = node ? dom_insert(p->open, node, NULL) : document->refusal;
    dom_release(node);
    free(data);
    return p->status == DOM_OK ? p->open->last : NULL;
}

static char *take_value(parser *p) {
    p->at += strspn(p->at, CSS_SPACE);
    if (*p->at != '=') {
        return ll_strdup("");
    }
    p->at += 1 + strspn(p->at + 1, CSS_SPACE);
    if (*p->at != '"' && *p->at != '\'') {
        return take_until(p, p->at + strcspn(p->at, CSS_SPACE ">"));
    }
    char quote = *p->at++;
    char *value = take_until(p, strchr(p->at, quote));
    p->at += *p->at == quote;
    return value;
}

static void read_attributes(parser *p, dom_node *element) {
    while (*(p->at += strspn(p->at, CSS_SPACE "/")) && *p->at != '>' && p->status == DOM_OK) {
        char *name = take_name(p);
        char *value = decode(element->document, take_value(p));
        if (!dom_attribute(element, name)) {
            p->status = dom_set_attribute(element, name, value);
        }
        free(name);
        free(value);
    }
    skip_past(p, ">");
}

// Closes the nearest open element among `tags`, unless one of `barriers` is nearer.
static void close_nearest(parser *p, const char *tags, const char *barriers) {
    for (dom_node *at = p->open; at->parent; at = at->parent) {
        if (dom_has_tag_among(at, tags)) {
            p->open = at->parent;
            return;
        }
        if (dom_has_tag_among(at, barriers)) {
            return;
        }
    }
}

static void read_start_tag(parser *p) {
    static const char *const siblings[] = {"li", "dt dd", "td th", "tr"};
    p->at++;
    char *tag = take_name(p);
    for (size_t i = 0; i < LL_COUNT(siblings); i++) {
        if (css_span_among(css_span_of(tag), siblings[i])) {
            close_nearest(p, siblings[i], "ul ol dl table");
        }
    }
    if (css_span_among(css_span_of(tag), block_tags)) {
        close_nearest(p, "p", "button td th");
    }
    if (strcmp(tag, "tr") == 0 && dom_has_tag(p->open->parent ? p->open : p->context, "table") &&
        add(p, DOM_ELEMENT, ll_strdup("tbody"))) {
        p->open = p->open->last;
    }
    dom_node *element = add(p, DOM_ELEMENT, tag);
    if (!element) {
        return;
    }
    read_attributes(p, element);
    p->open = tree_is_void(element) ? p->open : element;
    p->at += *p->at == '\n' && dom_has_tag_among(element, "pre textarea");
    if (dom_has_tag_among(element, "style script textarea title") && p->status == DOM_OK) {
        char *end_tag = ll_format("</%s", element->data);
        char *text = take_until(p, strcasestr(p->at, end_tag));
        p->status = dom_set_text(
            element, dom_holds_raw_text(element) ? text : decode(element->document, text));
        free(text);
        free(end_tag);
    }
}

static bool starts_tag(const char *at) {
    return at[0] == '<' && (at[1] == '!' || isalpha((unsigned char)at[at[1] == '/' ? 2 : 1]));
}

static void read_next(parser *p) {
    if (!starts_tag(p->at)) {
        const char *end = p->at;
        do {
            end = strchr(end + 1, '<');
        } while (end && !starts_tag(end));
        add(p, DOM_TEXT, decode(p->open->document, take_until(p, end)));
    } else if (strncmp(p->at, "<!--", 4) == 0) {
        p->at += 4;
        add(p, DOM_COMMENT, take_until(p, strstr(p->at, "-->")));
        skip_past(p, "-->");
    } else if (p->at[1] == '!') {
        skip_past(p, ">");
    } else if (p->at[1] == '/') {
        p->at += 2;
        char *tag = take_name(p);
        close_nearest(p, tag, "");
        free(tag);
        skip_past(p, ">");
    } else {
        read_start_tag(p);
    }
}

dom_node *dom_parse_markup(const dom_node *context, const char *markup) {
    dom_document *document = context->document;
    dom_node *fragment = dom_create(document, DOM_FRAGMENT, "");
    if (!fragment) {
        return NULL;
    }
    parser p = {markup, fragment, DOM_OK, context};
    while (*p.at && p.status == DOM_OK) {
        read_next(&p);
    }
    if (p.status != DOM_OK) {
        document->refusal = p.status;
        dom_release(fragment);
        return NULL;
    }
    return fragment;
}
