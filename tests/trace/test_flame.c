// Stacks in the record, and the flame chart and the timeline that are drawn from them.
#include <stdlib.h>
#include <string.h>

#include "loop/memory.h"
#include "render/views/timeline/flame.h"
#include "render/views/timeline/timeline.h"
#include "tests/testing.h"

static ll_track *new_track(ll_record_kind kind) {
    return ll_record_open_track(ll_record_create(kind), LL_TRACK_MAIN, "Main thread");
}

// A letter for each call: the user's in upper case, a library's in lower, _ for the user's
// without a name, and ! for forced layout.
static const ll_stack *stack_of(ll_track *track, const char *calls) {
    ll_record *record = ll_track_record(track);
    const ll_stack *stack = NULL;
    for (; *calls; calls++) {
        ll_function function = {.name = (char[]){*calls, '\0'}};
        if (*calls == '_') {
            function.name = "";
        } else if (*calls == '!') {
            function = (ll_function){.name = LL_FORCED_LAYOUT, .kind = LL_CODE_LAYOUT};
        } else if (*calls >= 'a') {
            function.kind = LL_CODE_LIBRARY;
            function.library = "lib";
        }
        stack = ll_record_stack(record, stack, ll_record_function(record, &function));
    }
    return stack;
}

static void assert_is_drawn_as(const char *calls, size_t lanes, const char *expected) {
    ll_track *track = new_track(LL_RECORD_WHOLE);
    ll_sample sample = {0, LL_SECOND, stack_of(track, calls)};
    flame flame = flame_lay_out((ll_samples){&sample, 1}, lanes, LL_MS);
    char initials[FLAME_MOST_LANES + 1] = "";
    for (size_t i = 0; i < flame.count; i++) {
        initials[flame.items[i].lane] = flame.items[i].function->name[0];
    }
    assert_string_equal(initials, expected);
    free(flame.items);
    ll_record_destroy(ll_track_record(track));
}

static void the_user_s_functions_come_first(void **state) {
    (void)state;
    assert_is_drawn_as("abcAdeBBBCgh", 8, "aAdBCg");
    assert_is_drawn_as("abcAdeBBBCgh", 5, "aABCg");
    assert_is_drawn_as("abcAdeBBBCgh", 3, "aAC");
    assert_is_drawn_as("abcAdeBBBCgh", 1, "C");
    assert_is_drawn_as("abc", 1, "a");
    assert_is_drawn_as("AB!", 3, "ABf");
    assert_is_drawn_as("AB!", 2, "AB");
}

static void a_nameless_callback_counts_for_its_caller(void **state) {
    (void)state;
    ll_track *track = new_track(LL_RECORD_WHOLE);
    assert_string_equal(stack_of(track, "_Aa_")->owner->name, "A");
    assert_string_equal(stack_of(track, "A_B")->owner->name, "B");
    assert_string_equal(stack_of(track, "a_")->owner->name, "");
    assert_is_drawn_as("AB_", 2, "AB");
    ll_record_destroy(ll_track_record(track));
}

static ll_time add_random_calls(ll_track *track, uint64_t *seed, int count, ll_time longest) {
    static const char *const stacks[] = {"",     "ab", "abA", "abAB", "abAB!",
                                         "abAC", "D",  "DaE", "DDF"};
    ll_time now = 0;
    for (int i = 0; i < count; i++) {
        ll_track_set_stack(track, now,
                           stack_of(track, stacks[random_below(seed, LL_COUNT(stacks))]));
        now += random_below(seed, (size_t)(random_below(seed, 50) ? longest / 100 : longest));
    }
    ll_track_set_stack(track, now, NULL);
    return now;
}

static void bars_nest_and_never_overlap(void **state) {
    (void)state;
    for (uint64_t round = 0; round < 100; round++) {
        uint64_t seed = round << 20;
        ll_track *track = new_track(LL_RECORD_WHOLE);
        ll_time end = add_random_calls(track, &seed, 600, 50 * LL_MS);
        ll_time pixel = 1 + end / (100 + random_below(&seed, 3000));
        ll_samples samples = ll_track_samples(track, (ll_range){0, end, end, pixel});
        flame flame = flame_lay_out(samples, 1 + random_below(&seed, FLAME_MOST_LANES), pixel);
        for (const flame_bar *bar = flame.items; bar < flame.items + flame.count; bar++) {
            assert_true(bar->busy <= bar->end - bar->start);
            assert_true(bar == flame.items || bar[-1].lane < bar->lane ||
                        bar[-1].end <= bar->start);
            bool has_caller = bar->lane == 0;
            for (const flame_bar *above = flame.items; above < bar; above++) {
                has_caller |= above->lane + 1 == bar->lane && above->start <= bar->start &&
                              above->end >= bar->end;
            }
            assert_true(has_caller);
        }
        free(flame.items);
        free(samples.items);
        ll_record_destroy(ll_track_record(track));
    }
}

// Work that keeps step with the slots is the worst case for taking one instant of each.
static void a_coarse_reading_is_small_and_fair(void **state) {
    (void)state;
    ll_track *track = new_track(LL_RECORD_WHOLE);
    const ll_stack *stack = stack_of(track, "A");
    ll_time end = 0;
    for (; end < 400 * LL_SECOND; end += 10 * LL_MS) {
        ll_track_set_stack(track, end, stack);
        ll_track_set_stack(track, end + 3 * LL_MS, NULL);
    }
    ll_range coarse = {0, end, end, 100 * LL_MS};
    ll_samples samples = ll_track_samples(track, coarse);
    assert_in_range(samples.count, 4000, 4001);
    free(samples.items);
    assert_int_equal(ll_track_costliest(track, (ll_range){0, end, end, 0}).time, 120 * LL_SECOND);
    assert_in_range(ll_track_costliest(track, coarse).time, 110 * LL_SECOND, 130 * LL_SECOND);
    ll_record_destroy(ll_track_record(track));
}

static void a_live_record_stays_bounded(void **state) {
    (void)state;
    ll_track *track = new_track(LL_RECORD_LIVE);
    ll_record *record = ll_track_record(track);
    const ll_stack *stacks[] = {stack_of(track, "A"), stack_of(track, "B")};
    ll_time end = 0;
    for (uint64_t seed = 0; end < 4 * LL_SECOND;) { // a flood, of which A has three quarters
        ll_track_set_stack(track, end, stacks[0]);
        end += random_below(&seed, 30 * LL_US);
        ll_track_set_stack(track, end, stacks[1]);
        end += random_below(&seed, 10 * LL_US);
    }
    ll_samples samples = ll_track_samples(track, (ll_range){0, end, end, 0});
    assert_in_range(samples.count, 30000, 100000);
    free(samples.items);
    assert_in_range(ll_track_costliest(track, (ll_range){0, end, end, 0}).time, 2900 * LL_MS,
                    3100 * LL_MS);

    const ll_stack *deep = NULL;
    for (int i = 0; i < 1000; i++) {
        deep = ll_record_stack(record, deep, stacks[0]->function);
    }
    assert_int_equal(deep->depth, LL_STACK_DEPTH);

    char *picture = ll_alloc(1 << 18, 1);
    for (ll_time at = 0; at < 200; at++) {
        ll_record_add_screenshot(record, at, picture, 1 << 18);
        ll_record_add_measure(record, "all at once", 0, LL_SECOND);
    }
    free(picture);
    assert_in_range(ll_record_screenshots_until(record, LL_NEVER), 16, 32);
    assert_int_equal(ll_record_screenshots_until(record, 0), 1);
    assert_int_equal(ll_record_measure_use(record).left_out, 200 - LL_MEASURE_LANES);
    ll_record_destroy(record);
}

static float measure(text_ruler *ruler, font font, const char *text, size_t length) {
    (void)ruler;
    (void)text;
    return (float)length * font.size * 0.55F;
}

static rect ink_of(const draw_item *text) {
    return (rect){text->rect.x + 0.5F, text->rect.y - text->font.size * 0.75F, text->rect.w - 1,
                  text->font.size * 0.9F};
}

// Returns whether one of the texts has those words.
static bool check_texts(const draw_list *list, const char *words) {
    bool found = false;
    for (const draw_item *item = list->items; item < list->items + list->count; item++) {
        for (const draw_item *other = list->items; item->kind == DRAW_TEXT && other < item;
             other++) {
            if (other->kind == DRAW_TEXT &&
                !rect_is_empty(rect_intersect(ink_of(item), ink_of(other)))) {
                fail_msg("\"%s\" overlaps \"%s\" at %gx%g", draw_item_text(list, item),
                         draw_item_text(list, other), list->size.w, list->size.h);
            }
        }
        if (item->kind == DRAW_TEXT) {
            assert_true(item->font.size >= TEXT_SMALL);
            found |= strstr(draw_item_text(list, item), words) != NULL;
        }
    }
    return found;
}

static void texts_keep_clear_of_each_other_at_any_size(void **state) {
    (void)state;
    uint64_t seed = 9;
    ll_track *track = new_track(LL_RECORD_WHOLE);
    ll_record *record = ll_track_record(track);
    ll_time start = add_random_calls(track, &seed, 600, 200 * LL_MS);
    ll_time end = 2 * start;
    ll_track_set_stack(track, start, stack_of(track, "abAB!"));
    ll_record_add_measure(record, "checkout", start, end);
    ll_record_add_frames(record, (ll_frame_run){start, end, 60, LL_FRAME_FROZEN});
    ll_record_set_missing(record, LL_MISSING_INTERACTIONS);
    draw_list list = {0};
    for (int round = 0; round < 150; round++) {
        extent size = {(float)(700 + random_below(&seed, 1200)),
                       (float)(190 + random_below(&seed, 700))};
        draw_list_begin(&list, size, (color){0});
        painter p = {&list, &(text_ruler){measure}, &theme_dark, NO_POINTER};
        paint_timeline(&p, list.clip,
                       &(timeline){record, random_below(&seed, (size_t)start), end, end, true});
        assert_true(check_texts(&list, LL_FORCED_LAYOUT));
        assert_true(check_texts(&list, "frozen for 60 frames"));
        assert_true(check_texts(&list, "not recorded"));
    }
    draw_list_free(&list);
    ll_record_destroy(record);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_user_s_functions_come_first),
        cmocka_unit_test(a_nameless_callback_counts_for_its_caller),
        cmocka_unit_test(bars_nest_and_never_overlap),
        cmocka_unit_test(a_coarse_reading_is_small_and_fair),
        cmocka_unit_test(a_live_record_stays_bounded),
        cmocka_unit_test(texts_keep_clear_of_each_other_at_any_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
