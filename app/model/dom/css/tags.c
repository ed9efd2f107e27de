// Sizes are Chromium's wherever they do not depend on a font. Controls that hold text are roomier.
#include "app/model/dom/css/tags.h"

#include "app/base/word_list.h"
#include "loop/memory.h"

#define BUTTON                                                                            \
    "display: inline-block; box-sizing: border-box; border: 2px solid var(--rule);"       \
    "border-radius: 6px; background: var(--control); color: initial; text-align: center;" \
    "font-size: 16px; font-weight: 600; line-height: normal;"
#define FIELD                                                                   \
    "display: inline-block; border: 2px solid var(--rule); border-radius: 6px;" \
    "background: var(--well); color: initial; font-size: 16px; font-weight: 400;"
#define TICK(radius)                                                                      \
    FIELD "box-sizing: border-box; margin: 3px 3px 3px 4px; border-color: var(--muted); " \
          "border-radius:" radius
#define HEADING(size, margin) \
    "display: block; font-weight: bold; font-size:" size "; margin:" margin " 0"
#define LIST "display: block; margin: 1em 0; padding-left: 40px; list-style:"

const tag_defaults tag_table[] = {
    [TAG_UNKNOWN] = {.tags = "span", .css = ""},
    [TAG_HIDDEN] = {.tags = "head title meta link style script template noscript base col colgroup "
                            "option optgroup",
                    .css = "display: none"},
    [TAG_EMPTY_BUTTON] = {"", BUTTON "padding: 1px 6px", ROLE_BUTTON, {0, 0}},
    [TAG_CHECKBOX] = {"", TICK("3px"), ROLE_CHECKBOX, {9, 9}},
    [TAG_RADIO] = {"", TICK("50%"), ROLE_CHECKBOX, {9, 9}},
    [TAG_PUSH_INPUT] = {"", BUTTON "padding: 6px 14px", ROLE_PUSH_INPUT, {0, 18}},
    {.tags = "div html section article main header footer nav aside form dl dt figcaption address "
             "center fieldset hgroup legend menu search summary",
     .css = "display: block"},
    {.tags = "li", .css = "display: list-item"},
    {.tags = "p", .css = "display: block; margin: 1em 0"},
    {.tags = "body", .css = "display: block; margin: 8px"},
    {"button", BUTTON "padding: 6px 14px", ROLE_BUTTON, {0, 0}},
    {"select", BUTTON "padding: 6px 14px", ROLE_PUSH_INPUT, {0, 18}},
    {"input", FIELD "padding: 1px 2px", ROLE_FIELD, {220, 28}},
    {"textarea", FIELD "padding: 2px; border-width: 1px", ROLE_FIELD, {220, 28}},
    {"progress",
     "display: inline-block; box-sizing: border-box; border-radius: 8px; background: "
     "var(--control)",
     ROLE_PROGRESS,
     {160, 16}},
    {"br", "", ROLE_BREAK, {0, 0}},
    {.tags = "ul", .css = LIST "disc"},
    {.tags = "ol", .css = LIST "decimal"},
    {.tags = "h1", .css = HEADING("2em", "0.67em")},
    {.tags = "h2", .css = HEADING("1.5em", "0.83em")},
    {.tags = "h3", .css = HEADING("1.17em", "1em")},
    {.tags = "h4", .css = HEADING("1em", "1.33em")},
    {.tags = "h5", .css = HEADING("0.83em", "1.67em")},
    {.tags = "h6", .css = HEADING("0.67em", "2.33em")},
    {.tags = "b strong", .css = "font-weight: bolder"},
    {.tags = "small", .css = "font-size: smaller"},
    {.tags = "code kbd samp tt", .css = "font-family: monospace"},
    {.tags = "pre",
     .css = "display: block; margin: 1em 0; font-family: monospace; white-space: pre"},
    {.tags = "a", .css = "color: var(--rendering-ink)"},
    {.tags = "mark", .css = "background: var(--task)"},
    {.tags = "hr",
     .css = "display: block; margin: 0.5em auto; border: 1px solid var(--rule); overflow: hidden"},
    {.tags = "blockquote figure", .css = "display: block; margin: 1em 40px"},
    {.tags = "table thead tbody tfoot caption", .css = "display: block"},
    {.tags = "tr", .css = "display: flex; border-bottom: 1px solid var(--rule)"},
    {.tags = "td", .css = "flex: 1; padding: 2px 6px"},
    {.tags = "th", .css = "flex: 1; padding: 2px 6px; font-weight: bold"},
    {.tags = "dd", .css = "display: block; margin-left: 40px"},
};

const size_t tag_table_count = LL_COUNT(tag_table);

size_t tag_find(const char *tag) {
    size_t row = word_list_find_row(tag_table, tag_table_count, sizeof *tag_table, tag);
    return row < tag_table_count ? row : TAG_UNKNOWN;
}
