#include "app/base/source_map.h"

#include <ctype.h>
#include <stdlib.h>
#include <utf8proc.h>

#include "app/base/base64.h"
#include "app/base/json_text.h"
#include "app/base/source.h"
#include "app/base/text.h"
#include "app/base/word_list.h"
#include "loop/memory.h"

enum { NONE = -1 };

typedef struct {
    uint32_t line, column; // in the script
    int32_t source;        // NONE for code that has no original
    uint32_t source_line, source_column;
    int32_t name; // or NONE
} segment;

typedef struct {
    char *text;
    bool ignored;  // of a source
    char *content; // likewise
} map_string;

typedef struct {
    map_string *items;
    size_t count, capacity;
} map_strings;

struct source_map {
    segment *segments; // in order of place
    size_t count, capacity;
    map_strings sources, names;
    // A byte for each UTF-16 unit, so that columns index it. Empty if it is not known.
    strbuf script;
    struct {
        size_t *items;
        size_t count, capacity;
    } line_starts;
};

// ---- Parsing

// Where one section's numbers count from. A plain map is one section.
typedef struct {
    int64_t line, column;
    size_t first_source, first_name;
} section;

static void add_strings(map_strings *list, json_text array, const char *prefix) {
    for (json_cursor item = json_items(array); json_next_item(&item);) {
        char *text = json_text_string(item.value);
        LL_PUSH(list, (map_string){ll_format("%s%s", prefix, text), false});
        free(text);
    }
}

static bool add_vlq(const char **at, int64_t *sum) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    int64_t value = 0;
    for (int shift = 0; shift < 35 && **at; shift += 5) {
        const char *found = strchr(digits, *(*at)++);
        if (!found) {
            break;
        }
        int64_t digit = found - digits;
        value |= (digit & 31) << shift;
        if (digit < 32) {
            *sum += value & 1 ? -(value >> 1) : value >> 1;
            return *sum >= 0 && *sum <= INT32_MAX;
        }
    }
    return false;
}

static int32_t index_in(const map_strings *list, size_t first, int64_t number) {
    return first + (size_t)number < list->count ? (int32_t)(first + (size_t)number) : NONE;
}

static bool add_mappings(source_map *map, const char *at, section section) {
    enum { COLUMN, SOURCE, SOURCE_LINE, SOURCE_COLUMN, NAME, FIELDS };
    int64_t fields[FIELDS] = {[COLUMN] = section.column};
    while (*at) {
        if (*at == ';') {
            section.line++;
            fields[COLUMN] = 0;
        }
        if (*at == ';' || *at == ',') {
            at++;
            continue;
        }
        size_t count = 0;
        for (; *at && *at != ',' && *at != ';'; count++) {
            if (count == FIELDS || !add_vlq(&at, &fields[count])) {
                return false;
            }
        }
        segment added = {(uint32_t)section.line,        (uint32_t)fields[COLUMN],        NONE,
                         (uint32_t)fields[SOURCE_LINE], (uint32_t)fields[SOURCE_COLUMN], NONE};
        if (count > SOURCE_COLUMN) {
            added.source = index_in(&map->sources, section.first_source, fields[SOURCE]);
        }
        if (count > NAME) {
            added.name = index_in(&map->names, section.first_name, fields[NAME]);
        }
        LL_APPEND(map->segments, map->count, map->capacity, added);
    }
    return true;
}

static bool add_section(source_map *map, json_text json, json_text offset) {
    section section = {(uint32_t)(int64_t)json_text_number(json_member(offset, "line")),
                       (uint32_t)(int64_t)json_text_number(json_member(offset, "column")),
                       map->sources.count, map->names.count};
    char *root = json_text_string(json_member(json, "sourceRoot"));
    char *prefix = ll_format("%s%s", root, *root && root[strlen(root) - 1] != '/' ? "/" : "");
    add_strings(&map->sources, json_member(json, "sources"), prefix);
    add_strings(&map->names, json_member(json, "names"), "");
    free(prefix);
    free(root);

    size_t next = section.first_source;
    for (json_cursor item = json_items(json_member(json, "sourcesContent"));
         next < map->sources.count && json_next_item(&item); next++) {
        if (item.value.length > 0 && item.value.start[0] == '"') {
            map->sources.items[next].content = json_text_string(item.value);
        }
    }

    json_text ignored = json_member(json, "ignoreList");
    if (ignored.length == 0) {
        ignored = json_member(json, "x_google_ignoreList");
    }
    for (json_cursor item = json_items(ignored); json_next_item(&item);) {
        int64_t number = (int64_t)json_text_number(item.value);
        int32_t source = number < 0 ? NONE : index_in(&map->sources, section.first_source, number);
        if (source != NONE) {
            map->sources.items[source].ignored = true;
        }
    }
    char *mappings = json_text_string(json_member(json, "mappings"));
    bool valid = add_mappings(map, mappings, section);
    free(mappings);
    return valid;
}

static int by_place(const void *left, const void *right) {
    const segment *a = left;
    const segment *b = right;
    return a->line != b->line ? LL_COMPARE(a->line, b->line) : LL_COMPARE(a->column, b->column);
}

source_map *source_map_parse(const char *json, size_t length) {
    // A byte order mark or a guard such as )]}' may come first.
    const char *start = memchr(json, '{', length);
    if (!start) {
        return NULL;
    }
    json_text whole = {start, length - (size_t)(start - json)};
    source_map *map = ll_alloc(1, sizeof *map);
    bool valid = add_section(map, whole, (json_text){0});
    for (json_cursor item = json_items(json_member(whole, "sections"));
         valid && json_next_item(&item);) {
        valid = add_section(map, json_member(item.value, "map"), json_member(item.value, "offset"));
    }
    if (!valid || map->count == 0) {
        source_map_free(map);
        return NULL;
    }
    for (size_t i = 1; i < map->count; i++) {
        if (by_place(&map->segments[i - 1], &map->segments[i]) > 0) {
            qsort(map->segments, map->count, sizeof *map->segments, by_place);
        }
    }
    return map;
}

static void free_strings(map_strings *list) {
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i].text);
        free(list->items[i].content);
    }
    free(list->items);
}

void source_map_free(source_map *map) {
    if (map) {
        free_strings(&map->sources);
        free_strings(&map->names);
        free(map->segments);
        strbuf_free(&map->script);
        free(map->line_starts.items);
        free(map);
    }
}

// ---- Looking up

// The last one of that line that starts by that column, or NULL.
static const segment *segment_at(const source_map *map, uint32_t line, uint32_t column) {
    segment wanted = {.line = line, .column = column};
    size_t low = 0;
    for (size_t high = map->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (by_place(&map->segments[middle], &wanted) <= 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low > 0 && map->segments[low - 1].line == line ? &map->segments[low - 1] : NULL;
}

bool source_map_find(const source_map *map, uint32_t line, uint32_t column, source_place *place) {
    const segment *found = segment_at(map, line, column);
    if (!found || found->source == NONE) {
        return false;
    }
    const map_string *source = &map->sources.items[found->source];
    *place = (source_place){source->text, found->source_line, found->source_column, source->ignored,
                            source->content};
    return true;
}

// A map names identifiers, not functions. So this looks for the identifier where a minifier would
// have left it: before the parameters, with one of a few texts in between.
const char *source_map_function_name(const source_map *map, uint32_t line, uint32_t column,
                                     const char *name) {
    static const char *const between[] = {"", "=", "=function", "=async function"};
    const char *dot = strrchr(name, '.');
    size_t length = strlen(dot ? dot + 1 : name);
    for (size_t i = 0; length > 0 && i < LL_COUNT(between); i++) {
        size_t back = length + strlen(between[i]);
        const segment *found =
            back <= column ? segment_at(map, line, column - (uint32_t)back) : NULL;
        if (found && found->column == column - back) {
            return found->name == NONE ? name : map->names.items[found->name].text;
        }
    }
    return name;
}

// ---- The script

void source_map_set_script(source_map *map, const char *script) {
    enum { BYTE_ORDER_MARK = 0xfeff, LINE_SEPARATOR = 0x2028, PARAGRAPH_SEPARATOR = 0x2029 };
    LL_PUSH(&map->line_starts, 0);
    for (const char *at = script; *at;) {
        utf8proc_int32_t code = 0;
        utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)at, -1, &code);
        if (length == 1) {
            strbuf_append(&map->script, at, 1);
        } else if (code != BYTE_ORDER_MARK || at != script) {
            strbuf_add(&map->script, code > 0xffff ? "__" : "_");
        }
        at += length > 0 ? length : 1;
        if (code == '\n' || (code == '\r' && *at != '\n') || code == LINE_SEPARATOR ||
            code == PARAGRAPH_SEPARATOR) {
            LL_PUSH(&map->line_starts, map->script.length);
        }
    }
}

// Whether a function of that name could have its bracket at `bracket`, and not a call of another.
static bool is_named_before(const char *script, const char *bracket, const char *name) {
    const char *start = bracket;
    while (start > script && bracket - start < WORD_BYTES - 1 && is_name_character(start[-1]) &&
           start[-1] != '_') {
        start--;
    }
    char word[WORD_BYTES];
    snprintf(word, sizeof word, "%.*s", (int)(bracket - start), start);
    bool is_number = isdigit((unsigned char)word[0]); // 1e3(){} is called 1000
    return is_number || strstr(name, word) ||
           word_list_has("function async constructor return yield default else throw", word);
}

static bool follows_brace(const char *script, const char *at) {
    while (at > script && isspace((unsigned char)at[-1])) {
        at--;
    }
    return at > script && at[-1] == '{';
}

bool source_map_fits(const source_map *map, uint32_t line, uint32_t column, const char *name) {
    // The script itself, and what V8 makes of a class's fields, have no parameters.
    if (map->script.length == 0 || (line == 0 && column == 0) || name[0] == '<') {
        return true;
    }
    if (line >= map->line_starts.count ||
        map->line_starts.items[line] + column >= map->script.length) {
        return false;
    }
    const char *at = map->script.data + map->line_starts.items[line] + column;
    if (*at == '(') {
        return is_named_before(map->script.data, at, name);
    }
    // A constructor that is not written out lies at its class, or at the start of that one's body.
    if (starts_with(at, "async") || starts_with(at, "class") ||
        follows_brace(map->script.data, at)) {
        return true;
    }
    const char *after_parameter = at;
    while (is_name_character(*after_parameter)) {
        after_parameter++;
    }
    return after_parameter > at &&
           starts_with(after_parameter + strspn(after_parameter, " \t"), "=>");
}

// ---- Finding

// Without its query.
static char *path_of(const char *url) {
    char *escaped = ll_strndup(url, strcspn(url, "?#"));
    char *path = url_decode(escaped, NULL);
    free(escaped);
    return path;
}

char *source_map_local_path(const char *url) {
    if (starts_with(url, "file:///")) {
        return path_of(url + strlen("file://"));
    }
    return url[0] == '/' ? ll_strdup(url) : NULL;
}

char *source_map_url_in(const char *script) {
    const char *url = after_last(script, "# sourceMappingURL=");
    return url ? ll_strndup(url, strcspn(url, " \t\r\n")) : NULL;
}

char *source_map_from_data_url(const char *url) {
    const char *comma = strchr(url, ',');
    if (!starts_with(url, "data:") || !comma) {
        return NULL;
    }
    const char *base64 = strstr(url, ";base64,");
    if (!base64 || base64 > comma) {
        return url_decode(comma + 1, NULL);
    }
    strbuf map = {0};
    if (!base64_decode(&map, comma + 1, strlen(comma + 1))) {
        strbuf_free(&map);
    }
    return map.data;
}

// A trace may name anything.
static char *read_regular_file(const char *path) {
    return source_read_regular_file(path, (size_t)SOURCE_MAP_MEGABYTES << 20, &(size_t){0});
}

// Where the map of the script at `path` lies, if the script calls it `url`, which may be NULL.
static char *path_of_map(const char *path, const char *url) {
    if (url && starts_with(url, "file:///")) {
        return source_map_local_path(url);
    }
    if (!url || url[0] == '/' || strstr(url, "://")) {
        return ll_format("%s.map", path);
    }
    const char *slash = strrchr(path, '/');
    char *relative = path_of(url);
    char *joined = ll_format("%.*s%s", slash ? (int)(slash + 1 - path) : 0, path, relative);
    free(relative);
    return joined;
}

source_map *source_map_load_beside(const char *path) {
    char *script = read_regular_file(path);
    char *url = script ? source_map_url_in(script) : NULL;
    char *json = url ? source_map_from_data_url(url) : NULL;
    if (!json) {
        char *map_path = path_of_map(path, url);
        json = read_regular_file(map_path);
        free(map_path);
    }
    source_map *map = json ? source_map_parse(json, strlen(json)) : NULL;
    if (map && script) {
        source_map_set_script(map, script);
    }
    free(json);
    free(url);
    free(script);
    return map;
}
