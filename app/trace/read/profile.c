// A trace holds every process of the browser. This finds the page's, which changes when the page
// navigates to another site, and hands its events to the passes.
#include "app/trace/read/profile.h"

#include <stdlib.h>
#include <string.h>

#include "app/base/file_name.h"
#include "app/trace/read/events.h"
#include "loop/memory.h"

enum { MOST_HOURS = 24, MOST_WORKERS = 64, MOST_HOSTS = 256 };

typedef struct {
    trace_entries all;
    bool names_page;           // recorded by DevTools, and not by another tracing tool
    uint64_t frame;            // the page's
    int64_t process;           // at the start
    ll_time started_at;        // LL_NEVER if the trace does not say
    int64_t hosts[MOST_HOSTS]; // the processes that have the page at some time
    size_t host_count;
} trace;

bool profile_is_named(const char *path) {
    return name_has_extension(path, ".json") || name_has_extension(path, ".gz");
}

// ---- Order

static bool is_work(const trace_entry *entry) {
    return entry->kind <= EVENT_MAIN_FRAME;
}

static bool same_thread(const trace_entry *a, const trace_entry *b) {
    return a->process == b->process && a->thread == b->thread;
}

// A thread's name comes before its events.
static int by_thread(const void *left, const void *right) {
    const trace_entry *a = left;
    const trace_entry *b = right;
    int order = PROFILE_COMPARE(a->process, b->process);
    order = order ? order : PROFILE_COMPARE(a->thread, b->thread);
    order = order ? order : (b->kind == EVENT_THREAD_NAME) - (a->kind == EVENT_THREAD_NAME);
    order = order ? order : PROFILE_COMPARE(a->start, b->start);
    return order ? order : PROFILE_COMPARE(a->order, b->order);
}

// Outer before inner.
static int by_time(const void *left, const void *right) {
    const trace_entry *a = left;
    const trace_entry *b = right;
    int order = PROFILE_COMPARE(a->start, b->start);
    order = order ? order : PROFILE_COMPARE(b->end, a->end);
    order = order ? order : (b->kind == EVENT_TASK) - (a->kind == EVENT_TASK);
    return order ? order : PROFILE_COMPARE(a->order, b->order);
}

// ---- Threads

static event_thread thread_of(const trace_entry *name) {
    if (strcmp(name->text, "CrRendererMain") == 0) {
        return THREAD_MAIN;
    }
    return strcmp(name->text, "DedicatedWorker thread") == 0 ? THREAD_WORKER : THREAD_OTHER;
}

// Marks each entry with its thread's role, and joins work that was written as a beginning and an
// end. As in DevTools, what never ends has no length.
static void read_threads(trace_entries *all) {
    qsort(all->items, all->count, sizeof *all->items, by_thread);
    size_t *open = ll_alloc(all->count, sizeof *open);
    size_t depth = 0;
    event_thread role = THREAD_OTHER;
    for (size_t i = 0; i < all->count; i++) {
        trace_entry *entry = &all->items[i];
        if (i == 0 || !same_thread(entry, entry - 1)) {
            role = entry->kind == EVENT_THREAD_NAME ? thread_of(entry) : THREAD_OTHER;
            depth = 0;
        }
        entry->role = (uint8_t)role;
        if (entry->phase == 'B') {
            open[depth++] = i;
        } else if (entry->phase == 'E') {
            if (depth > 0 && all->items[open[depth - 1]].kind == entry->kind) {
                all->items[open[--depth]].end = entry->start;
            }
            entry->kind = EVENT_MARK;
        }
    }
    free(open);
}

// Without DevTools' word for it, the page is taken to be the one whose main thread was busiest.
static void find_page(trace *trace) {
    double busy = 0;
    double busiest = -1;
    for (size_t i = 0; i < trace->all.count; i++) {
        const trace_entry *entry = &trace->all.items[i];
        busy = i > 0 && same_thread(entry, entry - 1) ? busy : 0;
        if (entry->kind == EVENT_STARTED && entry->group != 0 && entry->start < trace->started_at) {
            trace->names_page = true;
            trace->frame = entry->id;
            trace->process = entry->group;
            trace->started_at = entry->start;
        } else if (entry->kind == EVENT_TASK && entry->role == THREAD_MAIN && !trace->names_page) {
            busy += (double)(entry->end - entry->start);
            trace->process = busy > busiest ? entry->process : trace->process;
            busiest = busy > busiest ? busy : busiest;
        }
    }
}

// ---- The page's events

static bool is_about_page(const trace *trace, const trace_entry *entry, int64_t process) {
    return trace->names_page ? entry->id == trace->frame : entry->process == process;
}

// The index of the first navigation from there on that takes the page out of that process.
static size_t next_move(const trace *trace, size_t from, int64_t process) {
    for (; from < trace->all.count; from++) {
        const trace_entry *entry = &trace->all.items[from];
        if (entry->kind == EVENT_NAVIGATED && entry->group != process &&
            is_about_page(trace, entry, process)) {
            break;
        }
    }
    return from;
}

static bool is_host(const trace *trace, int64_t process) {
    size_t i = 0;
    while (i < trace->host_count && trace->hosts[i] != process) {
        i++;
    }
    return i < trace->host_count;
}

static void find_hosts(trace *trace) {
    int64_t process = trace->process;
    for (size_t move = 0; move < trace->all.count && trace->host_count < MOST_HOSTS;) {
        if (!is_host(trace, process)) {
            trace->hosts[trace->host_count++] = process;
        }
        move = next_move(trace, move, process);
        process = move < trace->all.count ? trace->all.items[move].group : process;
    }
}

// The main track has one task at a time: `running` is its latest, which may outlast a move.
static event_thread role_of_main_work(const trace_entry *entry, int64_t process,
                                      trace_entry *running) {
    if (entry->process != (entry->start < running->end ? running->process : process)) {
        return THREAD_OFF_DUTY;
    }
    if (entry->kind == EVENT_TASK && entry->end > running->end) {
        *running = *entry;
    }
    return THREAD_MAIN;
}

// The new page may come in the middle of a task, and that may be a long one.
static bool begins_move(const trace_entry *entry, const trace_entry *move) {
    return entry == move || (entry->kind == EVENT_TASK && entry->role == THREAD_MAIN &&
                             entry->process == move->group && entry->end > move->start);
}

static bool is_about_layers(const trace_entry *entry, const trace_entry *layers) {
    bool compositor = entry->kind >= EVENT_BEGIN_FRAME && entry->kind <= EVENT_REQUEST_MAIN_FRAME;
    return (compositor || entry->kind == EVENT_COMMIT) && entry->process == layers->process &&
           entry->group == layers->group;
}

// Keeps the events of the page's process of the moment and the main threads of its other hosts, and
// marks those about the page's layer tree. Returns when the last of any process ended.
static ll_time keep_page(trace *trace) {
    trace_entries *all = &trace->all;
    qsort(all->items, all->count, sizeof *all->items, by_time);
    find_hosts(trace);
    int64_t process = trace->process;
    trace_entry running = {0};
    trace_entry layers = {.group = -1}; // an old page stays on screen until the new one has its own
    size_t move = next_move(trace, 0, process);
    size_t kept = 0;
    ll_time end = 0;
    for (trace_entry *entry = all->items; entry < all->items + all->count; entry++) {
        end = ll_time_max(end, entry->end);
        if (move < all->count && begins_move(entry, &all->items[move])) {
            process = all->items[move].group;
            move = next_move(trace, move, process);
        }
        entry->of_page_layers = is_about_layers(entry, &layers);
        if (entry->kind == EVENT_LAYER_TREE && is_about_page(trace, entry, process)) {
            layers = *entry;
        } else if (is_work(entry) && entry->role == THREAD_MAIN && is_host(trace, entry->process)) {
            entry->role = (uint8_t)role_of_main_work(entry, process, &running);
            all->items[kept++] = *entry;
        } else if (entry->process == process || entry->of_page_layers || entry->phase == 'e') {
            entry->role = entry->process == process ? entry->role : THREAD_OTHER;
            all->items[kept++] = *entry;
        }
    }
    all->count = kept;
    return end;
}

static bool is_main_work(const trace_entry *entry) {
    return is_work(entry) && entry->role == THREAD_MAIN;
}

static bool is_off_duty(const trace_entry *entry) {
    return entry->role == THREAD_OFF_DUTY;
}

static bool is_of_workers(const trace_entry *entry) {
    return (is_work(entry) || entry->kind == EVENT_WORKER) && entry->role == THREAD_WORKER;
}

static bool is_of_frames(const trace_entry *entry) {
    return entry->of_page_layers;
}

static bool is_timing(const trace_entry *entry) {
    return entry->kind == EVENT_TIMING;
}

// The caller frees the items.
static trace_entries pick(const trace_entries *all, bool (*wanted)(const trace_entry *)) {
    trace_entries picked = {ll_alloc(all->count, sizeof *picked.items), 0, all->count};
    for (size_t i = 0; i < all->count; i++) {
        if (wanted(&all->items[i])) {
            picked.items[picked.count++] = all->items[i];
        }
    }
    return picked;
}

static int by_thread_and_time(const void *left, const void *right) {
    return same_thread(left, right) ? by_time(left, right) : by_thread(left, right);
}

// Of entries that are in order of their threads.
static size_t count_first_thread(const trace_entry *entries, const trace_entry *end) {
    size_t count = 0;
    while (entries + count < end && same_thread(entries, entries + count)) {
        count++;
    }
    return count;
}

static void add_worker(ll_record *record, const trace_entry *entries, size_t count) {
    const char *name = "Worker";
    for (size_t i = 0; i < count; i++) {
        name = entries[i].kind == EVENT_WORKER && entries[i].text ? entries[i].text : name;
    }
    profile_add_tasks(ll_record_open_track(record, LL_TRACK_WORKER, name), entries, count);
}

// DevTools counts its long tasks as the page's. Without one it is not worth a track.
static void add_off_duty(ll_record *record, const trace_entry *entries, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (entries[i].kind == EVENT_TASK && entries[i].end - entries[i].start > LL_LONG_TASK) {
            profile_add_tasks(ll_record_open_track(record, LL_TRACK_MAIN, "Other page"), entries,
                              count);
            return;
        }
    }
}

// Frees the entries.
static void add_threads(ll_record *record, trace_entries entries, size_t most,
                        void (*add)(ll_record *, const trace_entry *, size_t)) {
    qsort(entries.items, entries.count, sizeof *entries.items, by_thread_and_time);
    const trace_entry *end = entries.items + entries.count;
    for (const trace_entry *first = entries.items; first < end && most > 0; most--) {
        size_t count = count_first_thread(first, end);
        add(record, first, count);
        first += count;
    }
    free(entries.items);
}

// Time 0 is when the recording started, or earlier if a task or an interaction was under way.
// Returns LL_NEVER if the page has no main thread.
static ll_time find_origin(const trace *trace) {
    ll_time origin = trace->started_at;
    bool has_main = false;
    for (size_t i = 0; i < trace->all.count; i++) {
        const trace_entry *entry = &trace->all.items[i];
        bool is_task =
            entry->kind == EVENT_TASK && (entry->role == THREAD_MAIN || is_off_duty(entry));
        has_main = has_main || is_task || (trace->names_page && entry->role == THREAD_MAIN);
        if (entry->start > 0 && (is_task || (is_timing(entry) && entry->group != 0))) {
            origin = ll_time_min(origin, entry->start);
        }
    }
    return has_main ? (origin == LL_NEVER ? 0 : origin) : LL_NEVER;
}

static void fill_record(const trace_entries *all, profile *loaded) {
    trace_entries picked = pick(all, is_main_work);
    profile_add_tasks(ll_record_open_track(loaded->record, LL_TRACK_MAIN, "Main thread"),
                      picked.items, picked.count);
    free(picked.items);
    add_threads(loaded->record, pick(all, is_off_duty), MOST_HOSTS, add_off_duty);
    add_threads(loaded->record, pick(all, is_of_workers), MOST_WORKERS, add_worker);
    picked = pick(all, is_of_frames);
    loaded->hz = profile_add_frames(loaded->record, picked.items, picked.count);
    free(picked.items);
    picked = pick(all, is_timing);
    profile_add_interactions(loaded->record, picked.items, picked.count);
    free(picked.items);
}

static char *build(const char *path, trace *trace, profile *loaded) {
    ll_time end = 0;
    if (trace->all.count > 0) {
        read_threads(&trace->all);
        find_page(trace);
        end = keep_page(trace);
    }
    ll_time origin = find_origin(trace);
    if (origin == LL_NEVER) {
        return ll_format(
            "%s: it holds no page's main thread: record it in the Performance panel of "
            "Chrome DevTools",
            path);
    }
    loaded->duration = ll_time_max(end - origin, LL_MS);
    if (loaded->duration > LL_SECOND * 3600 * MOST_HOURS) {
        return ll_format("%s: the trace is over the limit of %d hours", path, MOST_HOURS);
    }
    for (size_t i = 0; i < trace->all.count; i++) {
        trace_entry *entry = &trace->all.items[i];
        entry->start = ll_time_max(0, entry->start - origin);
        entry->end = ll_time_max(0, entry->end - origin);
    }
    fill_record(&trace->all, loaded);
    return NULL;
}

char *profile_load(const char *path, profile *loaded) {
    *loaded = (profile){.record = ll_record_create(LL_RECORD_WHOLE)};
    trace trace = {.started_at = LL_NEVER};
    char *error = profile_read_events(path, loaded->record, &trace.all);
    error = error ? error : build(path, &trace, loaded);
    free(trace.all.items);
    if (error) {
        ll_record_destroy(loaded->record);
        *loaded = (profile){0};
    }
    return error;
}
