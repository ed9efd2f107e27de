// Runs the passes in their order, and works out what the trace did not tell.
#include "app/trace/read/profile.h"

#include <assert.h>
#include <stdlib.h>

#include "app/base/file_name.h"
#include "app/base/source_map.h"
#include "app/base/text.h"
#include "app/base/word_list.h"
#include "app/trace/read/passes.h"
#include "loop/memory.h"

enum { MOST_HOURS = 24, MOST_WORKERS = 64, MOST_OTHER_PAGES = 256, USUAL_HZ = 60 };

bool profile_is_named(const char *path) {
    return name_has_any_extension(path, ".json .gz .cpuprofile");
}

// ---- Picking entries

static bool is_of_main(const trace_entry *entry) {
    return entry->role == THREAD_MAIN && (entry_is_work(entry) || entry->kind == EVENT_PROFILE);
}

static bool is_of_other_pages(const trace_entry *entry) {
    return entry->role == THREAD_OTHER_PAGE;
}

static bool is_of_workers(const trace_entry *entry) {
    return entry->role == THREAD_WORKER &&
           (entry_is_work(entry) || entry->kind == EVENT_WORKER || entry->kind == EVENT_PROFILE);
}

static bool is_of_frames(const trace_entry *entry) {
    return entry->of_page_layers;
}

static bool is_timing(const trace_entry *entry) {
    return entry->kind == EVENT_TIMING;
}

static bool is_measure(const trace_entry *entry) {
    return entry->kind == EVENT_MEASURE;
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

// ---- Time

static ll_time limit_of(const profile_options *options) {
    return options->to > 0 ? options->to : LL_NEVER;
}

// Returns false for an entry that lies outside the part that is wanted.
static bool move_to_record_time(const profile_options *options, trace_entry *entry) {
    entry->start -= options->origin;
    entry->end -= options->origin;
    if (entry->unfinished && options->to > 0 && entry->end > entry->start) {
        entry->end = LL_NEVER;
    }
    bool is_clipped = entry_is_work(entry) || entry->of_page_layers;
    if (entry->kind == EVENT_PROFILE || entry->kind == EVENT_WORKER) {
        return true;
    }
    if (entry->start > limit_of(options) ||
        (is_clipped && options->has_origin && entry->end < options->from)) {
        return false;
    }
    entry->unfinished = entry->end > limit_of(options);
    entry->start = ll_time_max(entry->start, is_clipped ? options->from : 0);
    entry->end = ll_time_max(entry->start, ll_time_min(entry->end, limit_of(options)));
    return true;
}

// ---- Threads

// While one process has the page.
typedef struct {
    ll_time from, until;
} process_turn;

// Takes the samples of a profile, which are added after those that the thread has.
static void take_samples(const profile_reader *reader, cpu_profile *sampled, process_turn turn,
                         thread_input *thread) {
    const profile_options *options = &reader->options;
    cpu_profile_resolve(sampled, options->functions, options->record, options->origin);
    while (sampled->count > 1 && sampled->samples[sampled->count - 2].at >= turn.until) {
        sampled->count--;
    }
    if (sampled->count == 0 || sampled->samples[0].at >= turn.until) {
        return;
    }
    cpu_sample *last = &sampled->samples[sampled->count - 1];
    *last = (cpu_sample){.at = ll_time_min(last->at, turn.until), .stack = NULL};
    ll_time from = ll_time_max(turn.from, sampled->samples[0].at);
    while (thread->sample_count > 0 && thread->samples[thread->sample_count - 1].at > from) {
        thread->sample_count--;
    }
    for (size_t i = 0; i < sampled->count; i++) {
        ll_time at = ll_time_max(sampled->samples[i].at, ll_time_max(from, options->from));
        sampled->samples[i].at = ll_time_min(at, limit_of(options));
    }
    if (!thread->samples) {
        thread->samples = sampled->samples;
        sampled->samples = NULL;
    } else {
        size_t capacity = thread->sample_count;
        thread->samples = ll_reserve(thread->samples, &capacity, capacity + sampled->count,
                                     sizeof *thread->samples);
        memcpy(thread->samples + thread->sample_count, sampled->samples,
               sampled->count * sizeof *sampled->samples);
    }
    thread->sample_count += sampled->count;
    cpu_profile_free(sampled);
}

// From the track's first work of that process, or its start if no other came before, to the work of
// the next process.
static process_turn turn_of(const trace_entries *work, int64_t process) {
    process_turn turn = {0, LL_NEVER};
    size_t i = 0;
    while (i < work->count && work->items[i].process != process) {
        i++;
    }
    if (i > 0) {
        turn.from = i < work->count ? work->items[i].start : LL_NEVER;
    }
    while (i < work->count && work->items[i].process == process) {
        i++;
    }
    if (i < work->count) {
        turn.until = work->items[i].start;
    }
    return turn;
}

static thread_input gather_thread(const profile_reader *reader, const trace_entries *entries) {
    thread_input thread = {pick(entries, entry_is_work)};
    size_t profiles = 0;
    bool wants_samples = reader->has_real_stacks || !reader->is_looplab_trace;
    for (size_t i = 0; wants_samples && i < entries->count && profiles < MOST_OTHER_PAGES; i++) {
        const trace_entry *entry = &entries->items[i];
        if (entry->kind == EVENT_PROFILE) {
            profiles++;
            process_turn turn = turn_of(&thread.work, entry->process);
            if (turn.from != LL_NEVER) {
                take_samples(reader, table_get(&reader->profiles, entry->id), turn, &thread);
            }
        }
    }
    return thread;
}

// Frees the input. Returns what the thread's events did not tell.
static unsigned fill_track(const profile_reader *reader, ll_track *track, thread_input thread) {
    const profile_options *options = &reader->options;
    unsigned missing = thread.sample_count > 0 ? 0 : LL_MISSING_STACKS;
    if (!options->stacks_only && profile_infer_tasks(&thread)) {
        missing |= LL_MISSING_TASKS;
    }
    profile_mark_forced_layouts(&thread.work, reader->is_looplab_trace);
    profile_add_stacks(track, &thread);
    if (!options->stacks_only) {
        profile_add_tasks(track, &thread.work, track == ll_record_main_track(options->record),
                          options->shortest_bare_task);
    }
    free(thread.work.items);
    free(thread.samples);
    return missing;
}

static void add_track(const profile_reader *reader, const trace_entries *entries,
                      ll_track_role role, const char *name) {
    ll_track *track = ll_record_open_track(reader->options.record, role, name);
    fill_track(reader, track, gather_thread(reader, entries));
    ll_track_close(track);
}

static void add_worker(const profile_reader *reader, const trace_entries *entries) {
    const char *name = "Worker";
    for (size_t i = 0; i < entries->count; i++) {
        if (entries->items[i].kind == EVENT_WORKER && entries->items[i].text) {
            name = entries->items[i].text;
        }
    }
    add_track(reader, entries, LL_TRACK_WORKER, name);
}

// DevTools counts its long tasks as the page's. Without one it is not worth a track.
static void add_other_page(const profile_reader *reader, const trace_entries *entries) {
    for (size_t i = 0; i < entries->count; i++) {
        const trace_entry *entry = &entries->items[i];
        if (entry->kind == EVENT_TASK && entry->end - entry->start > LL_LONG_TASK) {
            add_track(reader, entries, LL_TRACK_MAIN, "Other page");
            return;
        }
    }
}

static void add_threads(const profile_reader *reader, bool (*wanted)(const trace_entry *),
                        size_t most, void (*add)(const profile_reader *, const trace_entries *)) {
    trace_entries picked = pick(&reader->entries, wanted);
    qsort(picked.items, picked.count, sizeof *picked.items, entry_by_thread_and_time);
    for (size_t first = 0; first < picked.count && most > 0; most--) {
        trace_entries thread = {.items = picked.items + first};
        while (first < picked.count && entry_same_thread(thread.items, &picked.items[first])) {
            first++;
            thread.count++;
        }
        add(reader, &thread);
    }
    free(picked.items);
}

static ll_track *main_track(ll_record *record) {
    ll_track *track = ll_record_main_track(record);
    return track ? track : ll_record_open_track(record, LL_TRACK_MAIN, "Main thread");
}

// ---- What is missing

// No event of some kind may mean that nothing happened, or that its category was not recorded.
static unsigned find_missing(const profile_reader *reader) {
    bool has_work = false;
    bool has_frames = false;
    bool has_painted = false;
    bool has_timing = false;
    bool has_input = false;
    for (size_t i = 0; i < reader->entries.count; i++) {
        const trace_entry *entry = &reader->entries.items[i];
        has_timing |= entry->kind == EVENT_TIMING;
        // Old traces do not number their frames, nor say which were dropped.
        has_frames |= entry->of_page_layers && entry->kind != EVENT_COMMIT && entry->id != 0;
        if (entry->role == THREAD_MAIN) {
            has_work |= entry_is_work(entry);
            has_painted |= entry->kind == EVENT_PAINT || entry->kind == EVENT_COMMIT;
            has_input |=
                entry->kind == EVENT_DISPATCH && !has_timing &&
                word_list_has("click pointerdown mousedown keydown touchstart", entry->text);
        }
    }
    unsigned missing = has_work ? 0 : LL_MISSING_TASKS;
    if (!has_frames && (has_painted || !reader->has_frame_category)) {
        missing |= LL_MISSING_FRAMES;
    }
    if (!has_timing && (has_input || !reader->has_timeline_category)) {
        missing |= LL_MISSING_INTERACTIONS;
    }
    return missing;
}

// ---- The whole

static unsigned add_trace(profile_reader *reader, profile *loaded) {
    const profile_options *options = &reader->options;
    trace_entries *all = &reader->entries;
    size_t kept = 0;
    for (size_t i = 0; i < all->count; i++) {
        if (move_to_record_time(options, &all->items[i])) {
            all->items[kept++] = all->items[i];
        }
    }
    all->count = kept;

    trace_entries picked = pick(all, is_of_main);
    thread_input thread = gather_thread(reader, &picked);
    free(picked.items);
    unsigned missing = fill_track(reader, main_track(options->record), thread);
    if (options->stacks_only) {
        return missing;
    }
    add_threads(reader, is_of_other_pages, MOST_OTHER_PAGES, add_other_page);
    add_threads(reader, is_of_workers, MOST_WORKERS, add_worker);
    picked = pick(all, is_of_frames);
    loaded->hz = profile_add_frames(options->record, &picked,
                                    (frame_rules){reader->is_looplab_trace, options->to > 0});
    free(picked.items);
    picked = pick(all, is_timing);
    profile_add_interactions(options->record, &picked, options->from);
    free(picked.items);
    picked = pick(all, is_measure);
    profile_add_measures(options->record, &picked, options->from);
    free(picked.items);
    return reader->is_looplab_trace ? 0 : missing | find_missing(reader);
}

static unsigned add_lone_profile(profile_reader *reader) {
    thread_input thread = {0};
    take_samples(reader, &reader->lone, (process_turn){0, LL_NEVER}, &thread);
    fill_track(reader, main_track(reader->options.record), thread);
    return LL_MISSING_TASKS | LL_MISSING_FRAMES | LL_MISSING_INTERACTIONS;
}

static trace_extent extent_of_profile(const cpu_profile *sampled) {
    ll_time last = sampled->timed > 0 ? sampled->samples[sampled->timed - 1].at : 0;
    return (trace_extent){sampled->start, ll_time_max(sampled->end, sampled->start + last)};
}

// Returns why not, for the caller to free.
static char *build(profile_reader *reader, profile *loaded) {
    profile_options *options = &reader->options;
    bool is_lone_profile = reader->entries.count == 0 && reader->lone.nodes.count > 0;
    if (is_lone_profile && reader->lone.count == 0 && reader->owns_record) {
        return ll_strdup("the profile has no samples");
    }
    trace_extent extent = is_lone_profile ? extent_of_profile(&reader->lone)
                                          : profile_select_page(&reader->entries, options->frame);
    if (extent.start == LL_NEVER) {
        return ll_strdup("it holds no page's main thread: record it in the Performance panel of "
                         "Chrome DevTools");
    }
    if (!options->has_origin) {
        options->origin = extent.start;
        ll_record_shift_screenshots(options->record, -extent.start);
    }
    if (extent.end - extent.start > LL_SECOND * 3600 * MOST_HOURS) {
        return ll_format("the trace is over the limit of %d hours", MOST_HOURS);
    }
    ll_time end = options->to > 0 ? options->to : extent.end - options->origin;
    *loaded = (profile){options->record, ll_time_max(end, LL_MS), USUAL_HZ};
    unsigned missing = is_lone_profile ? add_lone_profile(reader) : add_trace(reader, loaded);
    if (function_resolver_saw_stale_map(options->functions)) {
        missing |= LL_MISSING_MAPS;
    }
    if (reader->owns_record) {
        ll_record_set_missing(options->record, missing | reader->missing);
    }
    reader->owns_record = false;
    return NULL;
}

profile_reader *profile_reader_create(const profile_options *options) {
    assert(options->has_origin || (!options->record && options->origin == 0));
    profile_reader *reader = ll_alloc(1, sizeof *reader);
    reader->options = *options;
    if (!options->record) {
        reader->options.record = ll_record_create(LL_RECORD_WHOLE);
        reader->owns_record = true;
    }
    if (!options->functions) {
        reader->options.functions = function_resolver_create(NULL, NULL);
        reader->owns_functions = true;
    }
    return reader;
}

static void free_profile(void *sampled) {
    cpu_profile_free(sampled);
    free(sampled);
}

void profile_reader_destroy(profile_reader *reader) {
    table_release(&reader->profiles, free_profile);
    cpu_profile_free(&reader->lone);
    free(reader->entries.items);
    if (reader->owns_record) {
        ll_record_destroy(reader->options.record);
    }
    if (reader->owns_functions) {
        function_resolver_destroy(reader->options.functions);
    }
    free(reader);
}

char *profile_reader_add(profile_reader *reader, const char *json, size_t length) {
    return trace_split_text(json, length,
                            &(trace_visitor){profile_read_event, profile_read_member, reader});
}

char *profile_reader_finish(profile_reader *reader, profile *loaded) {
    *loaded = (profile){0};
    char *error = build(reader, loaded);
    profile_reader_destroy(reader);
    return error;
}

// For a script that came from a host: a copy of it, or of its map, in the trace's folder.
static source_map *load_map_beside_trace(void *trace_path, const char *script_url) {
    char *url = ll_strndup(script_url, strcspn(script_url, "?#"));
    const char *name = strrchr(url, '/');
    int folder_length = (int)(name_without_folder(trace_path) - (const char *)trace_path);
    source_map *map = NULL;
    if (name && name[1] && starts_with(url, "http")) {
        char *path = ll_format("%.*s%s", folder_length, (const char *)trace_path, name + 1);
        map = source_map_load_beside(path);
        free(path);
    }
    free(url);
    return map;
}

char *profile_load(const char *path, profile *loaded) {
    *loaded = (profile){0};
    function_resolver *functions = function_resolver_create(load_map_beside_trace, (void *)path);
    profile_reader *reader = profile_reader_create(&(profile_options){.functions = functions});
    trace_visitor visitor = {profile_read_event, profile_read_member, reader};
    char *error = trace_split_file(path, &visitor);
    if (!error) {
        reader->missing |= visitor.is_unclosed ? LL_MISSING_END : 0;
        char *reason = build(reader, loaded);
        error = reason ? ll_format("%s: %s", path, reason) : NULL;
        free(reason);
    }
    profile_reader_destroy(reader);
    function_resolver_destroy(functions);
    return error;
}
