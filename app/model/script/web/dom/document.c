// Document: making nodes, and the page's landmarks.
#include <ctype.h>

#include "app/model/script/web/dom/world.h"

static bool is_valid_tag(const char *tag) {
    bool starts_well =
        isalpha((unsigned char)tag[0]) || tag[0] == '_' || tag[0] == ':' || tag[0] & 0x80;
    return starts_well && !strpbrk(tag, " \t\n\r\f/>");
}

static JSValue create(const bind_call *call) {
    dom_kind kind = (dom_kind)call->magic;
    char *data = kind == DOM_FRAGMENT ? ll_strdup("") : string_argument(call, 0);
    JSValue result = JS_EXCEPTION;
    if (data && kind == DOM_ELEMENT && !is_valid_tag(data)) {
        bind_throw(call->engine, "InvalidCharacterError", "'%.200s' is not a valid tag name.",
                   data);
    } else if (data) {
        result = wrap_new(world_in(call), dom_create(world_in(call)->document, kind, data));
    }
    free(data);
    return result;
}

static JSValue find_id(const bind_call *call) {
    const char *id = JS_ToCString(call->js, call->arguments[0]);
    JSValue found =
        id ? wrap(world_in(call), dom_find_id(world_in(call)->document, id)) : JS_EXCEPTION;
    JS_FreeCString(call->js, id);
    return found;
}

typedef enum { HTML, HEAD, BODY, ACTIVE } landmark;

static JSValue get_landmark(const bind_call *call) {
    static dom_node *(*const finders[])(const dom_document *) = {dom_html, dom_head, dom_body,
                                                                 dom_focused};
    dom_document *document = world_in(call)->document;
    dom_node *node = finders[call->magic](document);
    return wrap(world_in(call), node || call->magic != ACTIVE ? node : dom_body(document));
}

static JSValue element_from_point(const bind_call *call) {
    double x = 0;
    double y = 0;
    if (JS_ToFloat64(call->js, &x, call->arguments[0]) < 0 ||
        JS_ToFloat64(call->js, &y, call->arguments[1]) < 0) {
        return JS_EXCEPTION;
    }
    world *world = world_in(call);
    extent size = dom_viewport(world->document);
    point at = {(float)x, (float)y};
    page_force_layout(world->page);
    return wrap(world, rect_contains((rect){0, 0, size.w, size.h}, at)
                           ? dom_hit_test(world->document, at)
                           : NULL);
}

static dom_node *find_title(dom_node *head) {
    dom_node *title = head ? dom_first_child(head) : NULL;
    while (title && !dom_has_tag(title, "title")) {
        title = dom_next(title);
    }
    return title;
}

static JSValue get_title(const bind_call *call) {
    dom_node *title = find_title(dom_head(world_in(call)->document));
    return string_taking(call->js, title ? dom_text(title) : ll_strdup(""));
}

static JSValue set_title(const bind_call *call) {
    char *text = string_argument(call, 0);
    if (!text) {
        return JS_EXCEPTION;
    }
    dom_node *head = dom_head(world_in(call)->document);
    dom_node *title = find_title(head);
    title = title || !head ? title : dom_add(head, "title", NULL, NULL);
    dom_status status = title ? dom_set_text(title, text) : DOM_OK;
    free(text);
    return outcome_of(world_in(call), status);
}

// While the page loads, what is written goes after the script, which is the last thing in the body.
static JSValue write_markup(const bind_call *call) {
    world *world = world_in(call);
    if (strcmp(world->ready_state, "loading") != 0) {
        return bind_unmodelled(call->engine, "Document.write, once the page has loaded,");
    }
    strbuf markup = {0};
    for (int i = 0; i < call->count; i++) {
        char *text = string_argument(call, i);
        if (!text) {
            strbuf_free(&markup);
            return JS_EXCEPTION;
        }
        strbuf_add(&markup, text);
        free(text);
    }
    strbuf_add(&markup, call->magic ? "\n" : "");
    dom_node *nodes = dom_parse_markup(world->document, "body", strbuf_text(&markup));
    strbuf_free(&markup);
    if (!nodes) {
        return outcome_of(world, dom_refusal(world->document));
    }
    outcome_admit(world, nodes);
    dom_node *body = dom_body(world->document);
    dom_status status = body ? dom_insert(body, nodes, NULL) : DOM_BAD_HIERARCHY;
    dom_release(nodes);
    return outcome_of(world, status);
}

static JSValue get_ready_state(const bind_call *call) {
    return JS_NewString(call->js, world_in(call)->ready_state);
}

static JSValue get_hidden(const bind_call *call) {
    return JS_NewBool(call->js, web_is_hidden(call->engine));
}

static JSValue has_focus(const bind_call *call) {
    return JS_NewBool(call->js, !web_is_hidden(call->engine));
}

static JSValue get_visibility(const bind_call *call) {
    return JS_NewString(call->js, web_is_hidden(call->engine) ? "hidden" : "visible");
}

static JSValue get_view(const bind_call *call) {
    return bind_value(web_window(call->engine));
}

static const bind_member members[] = {
    BIND_METHOD_MAGIC("createElement", 1, create, DOM_ELEMENT),
    BIND_METHOD_MAGIC("createTextNode", 1, create, DOM_TEXT),
    BIND_METHOD_MAGIC("createComment", 1, create, DOM_COMMENT),
    BIND_METHOD_MAGIC("createDocumentFragment", 0, create, DOM_FRAGMENT),
    BIND_METHOD("getElementById", 1, find_id),
    BIND_METHOD("elementFromPoint", 2, element_from_point),
    BIND_METHOD("hasFocus", 0, has_focus),
    BIND_METHOD("write", 0, write_markup),
    BIND_METHOD_MAGIC("writeln", 0, write_markup, true),
    BIND_ACCESSOR("documentElement", get_landmark, NULL, HTML),
    BIND_ACCESSOR("scrollingElement", get_landmark, NULL, HTML),
    BIND_ACCESSOR("head", get_landmark, NULL, HEAD),
    BIND_ACCESSOR("body", get_landmark, NULL, BODY),
    BIND_ACCESSOR("activeElement", get_landmark, NULL, ACTIVE),
    BIND_ACCESSOR("title", get_title, set_title, 0),
    BIND_GETTER("readyState", get_ready_state),
    BIND_GETTER("hidden", get_hidden),
    BIND_GETTER("visibilityState", get_visibility),
    BIND_GETTER("defaultView", get_view),
    EVENT_HANDLER("onreadystatechange"),
    EVENT_HANDLER("onvisibilitychange"),
    {0},
};

const bind_class document_class = {
    .name = "Document",
    .parent = &node_class,
    .members = members,
    .unmodelled =
        "URL activeViewTransition adoptNode adoptedStyleSheets alinkColor all anchors applets "
        "ariaNotify bgColor browsingTopics captureEvents caretPositionFromPoint "
        "caretRangeFromPoint characterSet charset clear close compatMode contentType cookie "
        "createAttribute createAttributeNS createCDATASection createElementNS createEvent "
        "createExpression createNSResolver createNodeIterator createProcessingInstruction "
        "createRange createTreeWalker currentScript customElementRegistry designMode dir "
        "doctype documentURI domain elementsFromPoint embeds evaluate execCommand "
        "exitFullscreen exitPictureInPicture exitPointerLock featurePolicy fgColor fonts forms "
        "fragmentDirective fullscreen fullscreenElement fullscreenEnabled getAnimations "
        "getElementsByTagNameNS getSelection hasPrivateToken hasRedemptionRecord "
        "hasStorageAccess hasUnpartitionedCookieAccess images implementation importNode "
        "inputEncoding lastModified linkColor links location moveBefore onbeforecopy "
        "onbeforecut onbeforepaste onfreeze onfullscreenchange onfullscreenerror "
        "onpointerlockchange onpointerlockerror onprerenderingchange onresume onsearch "
        "onwebkitfullscreenchange onwebkitfullscreenerror open pictureInPictureElement "
        "pictureInPictureEnabled plugins pointerLockElement prerendering queryCommandEnabled "
        "queryCommandIndeterm queryCommandState queryCommandSupported queryCommandValue "
        "referrer releaseEvents requestStorageAccess rootElement scripts startViewTransition "
        "styleSheets timeline vlinkColor wasDiscarded webkitCancelFullScreen "
        "webkitCurrentFullScreenElement webkitExitFullscreen webkitFullscreenElement "
        "webkitFullscreenEnabled webkitHidden webkitIsFullScreen webkitVisibilityState "
        "xmlEncoding xmlStandalone xmlVersion",
};
