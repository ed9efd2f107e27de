// A trace holds every process of the browser. This finds the page's, which changes when the page
// navigates to another site.
#include <stdlib.h>

#include "app/trace/read/passes.h"
#include "loop/memory.h"

enum { MOST_PROCESSES = 256 };

typedef struct {
    trace_entries *all;
    ll_time end;
    bool names_page; // the trace or the caller says which frame is the page's
    uint64_t frame;
    int64_t process;                   // at the start
    ll_time started_at;                // LL_NEVER if the trace does not say
    int64_t processes[MOST_PROCESSES]; // those that have the page at some time
    size_t process_count;
} page_search;

// ---- Order

static int compare_threads(const trace_entry *a, const trace_entry *b) {
    return a->process != b->process ? LL_COMPARE(a->process, b->process)
                                    : LL_COMPARE(a->thread, b->thread);
}

static bool is_any_task(const trace_entry *entry) {
    return entry->kind == EVENT_TASK || entry->kind == EVENT_SCHEDULER_TASK;
}

int entry_by_time(const void *left, const void *right) {
    const trace_entry *a = left;
    const trace_entry *b = right;
    if (a->start != b->start) {
        return LL_COMPARE(a->start, b->start);
    }
    if (a->end != b->end) {
        return LL_COMPARE(b->end, a->end);
    }
    if (is_any_task(a) != is_any_task(b)) {
        return is_any_task(a) ? -1 : 1;
    }
    return LL_COMPARE(a->order, b->order);
}

int entry_by_thread_and_time(const void *left, const void *right) {
    return entry_same_thread(left, right) ? entry_by_time(left, right)
                                          : compare_threads(left, right);
}

// The file's order decides between a beginning and an end at the same instant.
static int by_thread_and_start(const void *left, const void *right) {
    const trace_entry *a = left;
    const trace_entry *b = right;
    if (!entry_same_thread(a, b)) {
        return compare_threads(a, b);
    }
    return a->start != b->start ? LL_COMPARE(a->start, b->start) : LL_COMPARE(a->order, b->order);
}

// ---- Threads

typedef struct {
    trace_entry *first, *end;
} thread_entries;

static thread_entries thread_at(const trace_entries *all, trace_entry *first) {
    thread_entries thread = {first, first};
    while (thread.end < all->items + all->count && entry_same_thread(first, thread.end)) {
        thread.end++;
    }
    return thread;
}

static void set_role(thread_entries thread, event_thread role) {
    for (trace_entry *entry = thread.first; entry < thread.end; entry++) {
        entry->role = role & 3;
    }
}

static const trace_entry *find_kind(thread_entries thread, event_kind kind) {
    for (const trace_entry *entry = thread.first; entry < thread.end; entry++) {
        if (entry->kind == kind) {
            return entry;
        }
    }
    return NULL;
}

static event_thread role_by_name(thread_entries thread) {
    const trace_entry *name = find_kind(thread, EVENT_THREAD_NAME);
    if (name && strcmp(name->text, "CrRendererMain") == 0) {
        return THREAD_MAIN;
    }
    return name && strcmp(name->text, "DedicatedWorker thread") == 0 ? THREAD_WORKER : THREAD_OTHER;
}

static void choose_task_kind(thread_entries thread) {
    uint8_t kind = find_kind(thread, EVENT_TASK) ? EVENT_MARK : EVENT_TASK;
    for (trace_entry *entry = thread.first; entry < thread.end; entry++) {
        if (entry->kind == EVENT_SCHEDULER_TASK) {
            entry->kind = kind;
        }
    }
}

// Joins work that was written as a beginning and an end. What never ends has no length, as in
// DevTools, since the task that stops the recording never does. But if it holds work that never
// ends either, the recording stopped in a freeze, and both last to the end of the trace.
static void join_halves(thread_entries thread, trace_entry **open, ll_time trace_end) {
    size_t depth = 0;
    const trace_entry *last_task = NULL;
    for (trace_entry *entry = thread.first; entry < thread.end; entry++) {
        if (entry->phase == 'B') {
            open[depth++] = entry;
        } else if (entry->phase == 'E') {
            if (depth > 0 && open[depth - 1]->kind == entry->kind) {
                open[--depth]->end = entry->start;
            }
            entry->kind = EVENT_MARK;
        }
        if (entry->kind == EVENT_TASK) {
            last_task = entry;
        }
    }
    bool is_frozen = false;
    for (; depth > 0 && (!last_task || open[depth - 1]->start >= last_task->start); depth--) {
        trace_entry *entry = open[depth - 1];
        is_frozen = is_frozen || (entry_is_work(entry) && entry->kind != EVENT_TASK);
        entry->unfinished = entry_is_work(entry);
        if (is_frozen && entry->unfinished) {
            entry->end = trace_end;
        }
    }
}

static void read_threads(page_search *search) {
    trace_entries *all = search->all;
    qsort(all->items, all->count, sizeof *all->items, by_thread_and_start);
    for (size_t i = 0; i < all->count; i++) {
        search->end = ll_time_max(search->end, all->items[i].end);
    }
    trace_entry **open = ll_alloc(all->count, sizeof(trace_entry *));
    for (trace_entry *first = all->items; first < all->items + all->count;) {
        thread_entries thread = thread_at(all, first);
        set_role(thread, role_by_name(thread));
        choose_task_kind(thread);
        join_halves(thread, open, search->end);
        first = thread.end;
    }
    free(open);
}

// ---- Which page

static void find_named_page(page_search *search, const char *frame) {
    uint64_t wanted = frame ? profile_frame_id(frame) : 0;
    ll_time earliest = LL_NEVER;
    for (size_t i = 0; i < search->all->count; i++) {
        const trace_entry *entry = &search->all->items[i];
        bool is_start = entry->kind == EVENT_STARTED && entry->group != 0;
        bool names_it =
            frame ? (is_start || entry->kind == EVENT_LAYER_TREE) && entry->id == wanted : is_start;
        if (names_it && entry->start < earliest) {
            search->names_page = true;
            search->frame = entry->id;
            search->process = is_start ? entry->group : entry->process;
            search->started_at = earliest = entry->start;
        }
    }
}

// Negative for a thread that shows no sign of running a page or a script.
static double activity_of(thread_entries thread) {
    bool may_be_page = thread.first->role == THREAD_MAIN;
    double busy = 0;
    ll_time covered = 0;
    for (const trace_entry *entry = thread.first; entry < thread.end; entry++) {
        may_be_page = may_be_page || entry->kind == EVENT_PROFILE ||
                      (entry->kind > EVENT_TASK && entry->kind < EVENT_PAINT);
        if (entry_is_work(entry) && entry->end > covered) {
            busy += (double)(entry->end - ll_time_max(entry->start, covered));
            covered = entry->end;
        }
    }
    return may_be_page && thread.first->role != THREAD_WORKER ? busy : -1;
}

// Where the trace does not name the page's process or its main thread, the busiest is taken.
static void find_main_thread(page_search *search) {
    trace_entries *all = search->all;
    thread_entries best = {0};
    double best_activity = -1;
    for (trace_entry *first = all->items; first < all->items + all->count;) {
        thread_entries thread = thread_at(all, first);
        double activity = activity_of(thread);
        bool is_named = first->role == THREAD_MAIN;
        bool best_is_named = best.first && best.first->role == THREAD_MAIN;
        bool is_better = is_named == best_is_named ? activity > best_activity : is_named;
        if (is_better && (!search->names_page || first->process == search->process)) {
            best = thread;
            best_activity = activity;
        }
        first = thread.end;
    }
    if (best.first) {
        set_role(best, THREAD_MAIN);
        search->process = best.first->process;
    }
}

// ---- The page's events

static bool is_about_page(const page_search *search, const trace_entry *entry, int64_t process) {
    return search->names_page ? entry->id == search->frame : entry->process == process;
}

// The index of the first navigation from there on that takes the page out of that process.
static size_t next_move(const page_search *search, size_t from, int64_t process) {
    for (; from < search->all->count; from++) {
        const trace_entry *entry = &search->all->items[from];
        if (entry->kind == EVENT_NAVIGATED && entry->group != process &&
            is_about_page(search, entry, process)) {
            break;
        }
    }
    return from;
}

static bool ever_has_page(const page_search *search, int64_t process) {
    for (size_t i = 0; i < search->process_count; i++) {
        if (search->processes[i] == process) {
            return true;
        }
    }
    return false;
}

static void list_processes(page_search *search) {
    int64_t process = search->process;
    for (size_t move = 0; search->process_count < MOST_PROCESSES;) {
        if (!ever_has_page(search, process)) {
            search->processes[search->process_count++] = process;
        }
        move = next_move(search, move, process);
        if (move == search->all->count) {
            break;
        }
        process = search->all->items[move].group;
    }
}

// The main track has one task at a time: `running` is its latest, which may outlast a move.
static event_thread role_of_main_work(const trace_entry *entry, int64_t process,
                                      trace_entry *running) {
    if (entry->process != (entry->start < running->end ? running->process : process)) {
        return THREAD_OTHER_PAGE;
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

static bool is_about_layers(const trace_entry *entry) {
    return entry->kind == EVENT_COMMIT ||
           (entry->kind >= EVENT_BEGIN_FRAME && entry->kind <= EVENT_REQUEST_MAIN_FRAME);
}

// For a trace that never says which layer tree is the page's: the first that its process uses.
static trace_entry guess_layers(const page_search *search) {
    const trace_entry *first = NULL;
    for (size_t i = 0; i < search->all->count; i++) {
        const trace_entry *entry = &search->all->items[i];
        if (entry->kind == EVENT_LAYER_TREE && entry->process == search->process) {
            return (trace_entry){.group = -1};
        }
        if (!first && entry->process == search->process && is_about_layers(entry)) {
            first = entry;
        }
    }
    return first ? *first : (trace_entry){.group = -1};
}

// Keeps the events of the page's process of the moment and the main threads of its other processes,
// and marks those about the page's layer tree.
static void keep_page(page_search *search) {
    trace_entries *all = search->all;
    int64_t process = search->process;
    trace_entry running = {0};
    trace_entry layers = guess_layers(search); // an old page's stay until the new one has its own
    size_t move = next_move(search, 0, process);
    size_t kept = 0;
    for (trace_entry *entry = all->items; entry < all->items + all->count; entry++) {
        if (move < all->count && begins_move(entry, &all->items[move])) {
            process = all->items[move].group;
            move = next_move(search, move, process);
        }
        entry->of_page_layers = is_about_layers(entry) && entry->process == layers.process &&
                                entry->group == layers.group;
        bool is_main = entry->role == THREAD_MAIN && ever_has_page(search, entry->process);
        if (entry->kind == EVENT_LAYER_TREE && is_about_page(search, entry, process)) {
            layers = *entry;
        } else if (is_main && entry_is_work(entry)) {
            entry->role = role_of_main_work(entry, process, &running) & 3;
            all->items[kept++] = *entry;
        } else if (entry->process == process || (is_main && entry->kind == EVENT_PROFILE)) {
            all->items[kept++] = *entry;
        } else if (entry->of_page_layers || entry->phase == 'e') {
            entry->role = THREAD_OTHER;
            all->items[kept++] = *entry;
        }
    }
    all->count = kept;
}

// When the recording started, or earlier if work or an interaction was under way.
static ll_time find_start(const page_search *search) {
    ll_time start = search->started_at;
    bool has_main = false;
    for (size_t i = 0; i < search->all->count; i++) {
        const trace_entry *entry = &search->all->items[i];
        bool is_main = entry->role == THREAD_MAIN || entry->role == THREAD_OTHER_PAGE;
        bool is_activity = is_main && (entry_is_work(entry) || entry->kind == EVENT_PROFILE);
        has_main = has_main || is_activity || (search->names_page && is_main);
        if (entry->start > 0 && (is_activity || (entry->kind == EVENT_TIMING && entry->group))) {
            start = ll_time_min(start, entry->start);
        }
    }
    if (!has_main) {
        return LL_NEVER;
    }
    return start == LL_NEVER ? 0 : start;
}

trace_extent profile_select_page(trace_entries *entries, const char *frame) {
    if (entries->count == 0) {
        return (trace_extent){LL_NEVER, 0};
    }
    page_search search = {.all = entries, .started_at = LL_NEVER};
    read_threads(&search);
    find_named_page(&search, frame);
    if (frame && !search.names_page) {
        find_named_page(&search, NULL);
    }
    find_main_thread(&search);
    qsort(entries->items, entries->count, sizeof *entries->items, entry_by_time);
    list_processes(&search);
    keep_page(&search);
    return (trace_extent){find_start(&search), search.end};
}
