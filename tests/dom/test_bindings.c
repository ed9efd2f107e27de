// Scripts on a virtual page, for what a recorded case cannot show: drags, a changing window,
// refusals, garbage, and random misuse. ABUSE_SCRIPT is the path of abuse.js, and ABUSE_ROUNDS
// may ask for more seeds.
#include <stdlib.h>
#include <string.h>

#include "app/model/dom/node.h"
#include "app/model/page/page.h"
#include "app/model/script/script.h"
#include "loop/memory.h"
#include "tests/dom/fixture.h"

typedef struct {
    fixture *fixture; // for its ruler
    script_source *source;
    page *page;
    FILE *streams[2];
    char *out, *err;
    size_t lengths[2];
} run;

static void start(run *r, void **state, const char *text) {
    char *error = NULL;
    *r = (run){.fixture = *state, .source = script_from_text("t.js", text, strlen(text), &error)};
    assert_null(script_check(r->source, SCRIPT_BROWSER));
    r->streams[0] = open_memstream(&r->out, &r->lengths[0]);
    r->streams[1] = open_memstream(&r->err, &r->lengths[1]);
    r->page = page_create(&(page_setup){.content = script_content(SCRIPT_BROWSER),
                                        .config = r->source,
                                        .hz = 60,
                                        .viewport = {800, 600},
                                        .theme = &theme_dark,
                                        .ruler = &r->fixture->ruler,
                                        .out = r->streams[0],
                                        .err = r->streams[1]});
}

static void wait_ms(run *r, int ms) {
    ll_clock *clock = page_clock(r->page);
    ll_clock_advance(clock, ll_clock_now(clock) + ms * LL_MS, LL_NEVER);
}

static void send(run *r, page_input input) {
    wait_ms(r, 25);
    page_post_input(r->page, &input, ll_clock_now(page_clock(r->page)), false);
}

// Standard error must hold `note`, if there is one, exactly once.
static void finish(run *r, int status, const char *out, const char *note) {
    wait_ms(r, 60000);
    int actual_status = page_status(r->page);
    page_destroy(r->page);
    script_free(r->source);
    fclose(r->streams[0]);
    fclose(r->streams[1]);
    assert_string_equal(r->out, out);
    const char *found = note ? strstr(r->err, note) : NULL;
    if (actual_status != status || (note && (!found || strstr(found + 1, note)))) {
        fail_msg("status %d, and on standard error:\n%s", actual_status, r->err);
    }
    free(r->out);
    free(r->err);
}

static void expect(void **state, const char *text, int status, const char *out, const char *note) {
    run r;
    start(&r, state, text);
    finish(&r, status, out, note);
}

static void loading_ends_after_the_script(void **state) {
    expect(state,
           "const say = (e) => console.log(e?.type, document.readyState); say();"
           "document.addEventListener('DOMContentLoaded', say); onload = say;",
           STATUS_DONE, "undefined loading\nDOMContentLoaded interactive\nload complete\n", NULL);
}

static void a_new_look_is_told_before_frame_callbacks(void **state) {
    run r;
    start(&r, state,
          "onresize = () => { console.log('resize', innerWidth);"
          "  requestAnimationFrame(() => console.log('frame', box.offsetWidth)); };"
          "for (const query of ['(max-width: 500px)', '(prefers-color-scheme: dark)', '(height > "
          "1px)'])"
          "  matchMedia(query).onchange = (e) => console.log(e.media, e.matches);"
          "document.onvisibilitychange = () => console.log(document.visibilityState);");
    wait_ms(&r, 50);
    page_set_look(r.page, (extent){400, 300}, &theme_light);
    wait_ms(&r, 50);
    page_set_hidden(r.page, true);
    finish(&r, STATUS_DONE,
           "resize 400\n(max-width: 500px) true\n(prefers-color-scheme: dark) false\nframe "
           "384\nhidden\n",
           NULL);
}

static void a_drag_clicks_what_holds_both_of_its_ends(void **state) {
    run r;
    start(&r, state,
          "outer.remove(); box.innerHTML = '<p id=a></p><p id=b></p>';"
          "for (const p of [a, b]) p.style = 'height: 50px; margin: 0';"
          "for (const type of ['mousedown', 'mouseleave', 'mousemove', 'mouseup', 'click', "
          "'dblclick'])"
          "  box.addEventListener(type, (e) => console.log(type, e.target.id, e.buttons, "
          "e.movementY), true);");
    send(&r, (page_input){.kind = INPUT_BUTTON, .parts = INPUT_PRESS, .at = {20, 20}});
    send(&r, (page_input){.kind = INPUT_MOVE, .at = {20, 70}});
    send(&r, (page_input){.kind = INPUT_BUTTON, .parts = INPUT_RELEASE, .at = {20, 70}});
    finish(&r, STATUS_DONE,
           "mousemove a 0 0\nmousedown a 1 0\nmouseleave a 1 0\nmousemove b 1 50\nmouseup b 0 "
           "0\nclick box 0 0\n",
           NULL);
}

static void the_wheel_scrolls_unless_it_is_canceled(void **state) {
    run r;
    start(&r, state,
          "box.style.height = '2000px'; onscroll = () => console.log('at', scrollY);"
          "box.onwheel = (e) => e.deltaY !== 7;");
    send(&r, (page_input){.kind = INPUT_WHEEL, .at = {50, 50}, .wheel = 7});
    send(&r, (page_input){.kind = INPUT_WHEEL, .at = {50, 50}, .wheel = 40});
    finish(&r, STATUS_DONE, "at 40\n", NULL);
}

static void input_is_stamped_when_it_arrives(void **state) {
    run r;
    start(&r, state, "onclick = (e) => console.log(e.timeStamp); while (performance.now() < 200);");
    send(&r, (page_input){
                 .kind = INPUT_BUTTON, .parts = INPUT_PRESS | INPUT_RELEASE, .target = "button"});
    finish(&r, STATUS_DONE, "25\n", NULL);
}

static void what_is_not_modelled_is_named(void **state) {
    static const char *const cases[][2] = {
        {"box.attachShadow({});", "Element.attachShadow is not modelled"},
        {"box.webkitMatchesSelector('p');", "Element.webkitMatchesSelector is not modelled"},
        {"box.style.display = 'grid';", "\"display: grid\" is not modelled"},
        {"box.innerHTML = '<canvas></canvas>';", "\"<canvas>\" is not modelled"},
        {"box.querySelector('p:has(b)');", "\"p:has(b)\" is not modelled"},
    };
    for (size_t i = 0; i < LL_COUNT(cases); i++) {
        char *text = ll_format("\ntry { %s } catch { console.log('threw'); }", cases[i][0]);
        expect(state, text, STATUS_DONE, "threw\n", cases[i][1]);
        expect(state, text, STATUS_DONE, "threw\n", "t.js:2:");
        free(text);
    }
    expect(state,
           "for (let i = 0; i < 9; i++) box.style.boxShadow = `0 0 ${i}px`; "
           "console.log(box.style.boxShadow);",
           STATUS_DONE, "0 0 8px\n", "box-shadow");
}

static void a_listener_that_would_wait_for_ever_is_told(void **state) {
    expect(state, "addEventListener('popstate', () => {});", STATUS_DONE, "", "never fires");
    expect(state, "box.ondragstart = () => {};", STATUS_DONE, "", "never fires \"dragstart\"");
}

static void a_css_property_that_is_unknown_is_named_when_read(void **state) {
    expect(state, "getComputedStyle(box).scrollSnapType;", STATUS_DONE, "", "scrollSnapType");
}

#define SLIDING_BOX                                                                       \
    "outer.remove(); box.style = 'width: 9px; height: 9px; background: red; transition: " \
    "transform 1s "                                                                       \
    "linear';"                                                                            \
    "box.ontransitionend = () => console.log('arrived');"                                 \
    "box.offsetWidth; box.style.transform = 'translateX(600px)';"

static void a_transform_moves_on_while_the_page_is_blocked(void **state) {
    run r;
    start(&r, state, SLIDING_BOX "setTimeout(() => { while (performance.now() < 900); }, 100);");
    wait_ms(&r, 510);
    page_picture picture = {0};
    page_present(r.page, &theme_dark, &picture);
    assert_int_equal(picture.list.count, 1);
    assert_float_equal(picture.list.items[0].rect.x, 300, 25);
    draw_list_free(&picture.list);
    finish(&r, STATUS_DONE, "arrived\n", NULL);
}

static void a_transition_outlasts_a_frame_that_is_stopped(void **state) {
    run r;
    start(&r, state,
          SLIDING_BOX
          "setTimeout(requestAnimationFrame, 100, () => { for (;;) performance.now(); });");
    wait_ms(&r, 300);
    page_stop(r.page);
    finish(&r, STATUS_DONE, "arrived\n", NULL);
}

static void garbage_goes_and_what_can_be_reached_stays(void **state) {
    expect(state,
           "box.innerHTML = '<p><b></b></p>'; box.firstChild.mark = 'kept';"
           "box.firstChild.onclick = function () { console.log(this.mark); };"
           "const leaf = box.querySelector('b'); box.textContent = '';"
           "const markup = '<i></i>'.repeat(1000);"
           "for (let i = 0; i < 400; i++) {"
           "  const tree = document.createElement('div'); tree.innerHTML = markup; "
           "tree.lastChild.up = tree; }"
           "leaf.click();",
           STATUS_DONE, "kept\n", NULL);
}

static void a_runaway_tree_ends_the_run(void **state) {
    expect(state, "for (let at = box; ; ) try { at = at.appendChild(box.cloneNode()); } catch {}",
           STATUS_LIMIT, "", "256 nodes deep");
    expect(state, "for (;;) box.append(box.cloneNode(true));", STATUS_LIMIT, "", "250,000 nodes");
}

static void an_exponential_selector_ends_the_run(void **state) {
    expect(state,
           "box.innerHTML = '<i>'.repeat(200);"
           "box.querySelector(':is('.repeat(12) + 'u' + ' *)'.repeat(12)); console.log('went on');",
           STATUS_LIMIT, "", "50 million tests");
}

static void random_misuse_leaves_the_tree_whole(void **state) {
    char *error = NULL;
    script_source *abuse = script_load(getenv("ABUSE_SCRIPT"), &error);
    assert_non_null(abuse);
    const char *asked = getenv("ABUSE_ROUNDS");
    uint64_t rounds = asked ? strtoull(asked, NULL, 10) : 8;
    for (unsigned seed = 1; seed <= rounds; seed++) {
        char *text = ll_format("const SEED = %u; %s", seed, abuse->text);
        run r;
        start(&r, state, text);
        for (unsigned i = 0; i < 12; i++) {
            static const char *const keys[] = {"a", "Enter", "Tab", " ", "Backspace"};
            page_input input = {
                .kind = (i + seed) % 4, .parts = 1 + i % 3, .at = {12, (float)(i * 4)}, .wheel = 9};
            snprintf(input.key, sizeof input.key, "%s", keys[i % LL_COUNT(keys)]);
            send(&r, input);
        }
        finish(&r, STATUS_DONE, "whole true true true\n", NULL);
        free(text);
    }
    script_free(abuse);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(loading_ends_after_the_script),
        FIXTURE_TEST(a_new_look_is_told_before_frame_callbacks),
        FIXTURE_TEST(a_drag_clicks_what_holds_both_of_its_ends),
        FIXTURE_TEST(the_wheel_scrolls_unless_it_is_canceled),
        FIXTURE_TEST(input_is_stamped_when_it_arrives),
        FIXTURE_TEST(what_is_not_modelled_is_named),
        FIXTURE_TEST(a_listener_that_would_wait_for_ever_is_told),
        FIXTURE_TEST(a_css_property_that_is_unknown_is_named_when_read),
        FIXTURE_TEST(a_transform_moves_on_while_the_page_is_blocked),
        FIXTURE_TEST(a_transition_outlasts_a_frame_that_is_stopped),
        FIXTURE_TEST(garbage_goes_and_what_can_be_reached_stays),
        FIXTURE_TEST(a_runaway_tree_ends_the_run),
        FIXTURE_TEST(an_exponential_selector_ends_the_run),
        FIXTURE_TEST(random_misuse_leaves_the_tree_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
