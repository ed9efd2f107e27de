// Small traces written in a test. Their text has ' for ".
#pragma once

#include <stdlib.h>

#include "app/trace/read/profile.h"
#include "loop/memory.h"
#include "tests/export/folder.h"

#define PAGE "{'name':'thread_name','ph':'M','pid':1,'args':{'name':'CrRendererMain'}},"
// Times are in milliseconds.
#define WORK_WITH(name, at, length, args)                                                          \
    "{'name':'" name "','cat':'devtools.timeline','ph':'X','pid':1,'ts':" #at "000,'dur':" #length \
    "000,'args':{" args "}},"
#define WORK(name, at, length) WORK_WITH(name, at, length, "")
#define NODE(id, parent, name, url) \
    "{'id':" #id ",'parent':" #parent ",'callFrame':{'functionName':'" name "'," url "}}"
#define IN(url) "'scriptId':'7','url':'" url "','lineNumber':11,'columnNumber':0"
#define NATIVE "'scriptId':'0','url':''"
// The profile starts at 1 s, and its deltas are in microseconds.
#define SAMPLES(nodes, samples, deltas)                                                \
    "{'name':'ProfileChunk','ph':'P','pid':1,'tid':9,'id':'0x1','args':{'data':{"      \
    "'cpuProfile':{'nodes':[" nodes "],'samples':[" samples "]},'timeDeltas':[" deltas \
    "]}}},{'name':'Profile','ph':'P','pid':1,'id':'0x1','ts':1000000},"

static const ll_range WHOLE = {.to = LL_NEVER, .now = 100 * LL_SECOND};

// The caller frees.
static inline char *with_quotes(const char *text) {
    char *json = ll_strdup(text);
    for (char *at = json; (at = strchr(at, '\''));) {
        *at = '"';
    }
    return json;
}

static inline profile load_text(const char *text) {
    char *json = with_quotes(text);
    write_text("a.json", json);
    free(json);
    profile loaded;
    assert_succeeds(profile_load("a.json", &loaded));
    return loaded;
}
