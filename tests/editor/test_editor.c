// The editor, by examples, and against a plain string under random keys.
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "app/base/editor.h"
#include "loop/memory.h"
#include "tests/testing.h"

// In these texts, | is the caret and ^ the other end of the selection.
static editor editor_of(const char *marked) {
    char text[256] = "";
    size_t length = 0;
    size_t caret = 0;
    size_t anchor = SIZE_MAX;
    for (; *marked; marked++) {
        if (*marked == '|') {
            caret = length;
        } else if (*marked == '^') {
            anchor = length;
        } else {
            text[length++] = *marked;
        }
    }
    editor self;
    assert_true(editor_init(&self, text));
    editor_select(&self, anchor == SIZE_MAX ? caret : anchor, caret);
    return self;
}

static void assert_editor(const editor *self, const char *marked) {
    editor expected = editor_of(marked);
    assert_string_equal(editor_text(self), editor_text(&expected));
    assert_int_equal(self->caret, expected.caret);
    assert_int_equal(self->anchor, expected.anchor);
    editor_free(&expected);
}

static void the_caret_moves_as_in_other_editors(void **state) {
    (void)state;
    static const struct {
        const char *before;
        editor_motion motion;
        const char *after;
    } cases[] = {
        {"ae\xcc\x81|", MOTION_LEFT, "a|e\xcc\x81"},
        {"|👩‍💻!", MOTION_RIGHT, "👩‍💻|!"},
        {"🇫🇷🇩🇪|", MOTION_LEFT, "🇫🇷|🇩🇪"},
        {"^ab|c", MOTION_LEFT, "|abc"},
        {"a|b^c", MOTION_RIGHT, "ab|c"},
        {"console.log  |(", MOTION_WORD_LEFT, "console.|log  ("},
        {"|  café(1)", MOTION_WORD_RIGHT, "  café|(1)"},
        {"éé.\nab|c", MOTION_UP, "éé|.\nabc"},
        {"a|b", MOTION_DOWN, "ab|"},
        {"  ab|", MOTION_LINE_START, "  |ab"},
        {"  |ab", MOTION_LINE_START, "|  ab"},
    };
    for (size_t i = 0; i < LL_COUNT(cases); i++) {
        editor self = editor_of(cases[i].before);
        editor_move(&self, cases[i].motion, false);
        assert_editor(&self, cases[i].after);
        editor_free(&self);
    }
    editor self = editor_of("abc|d\n\nabcd");
    editor_move(&self, MOTION_DOWN, true);
    editor_move(&self, MOTION_DOWN, true);
    assert_editor(&self, "abc^d\n\nabc|d");
    editor_free(&self);
}

static bool type_brace(editor *self) {
    return editor_type(self, "}");
}

static void lines_are_indented_as_the_text_is(void **state) {
    (void)state;
    static const struct {
        const char *before;
        bool (*edit)(editor *);
        const char *after;
    } cases[] = {
        {"  a;|", editor_break_line, "  a;\n  |"},
        {"f(() => {|})", editor_break_line, "f(() => {\n  |\n})"},
        {"{\n\tif (a) {|", editor_break_line, "{\n\tif (a) {\n\t\t|"},
        {"{\n    a;|", editor_indent, "{\n    a;    |"},
        {"  f(() => {\n    g({});\n    |", type_brace, "  f(() => {\n    g({});\n  }|"},
        {"a^\n\nb\n|c", editor_indent, "  a^\n\n  b\n|c"},
        {"x\n  ^a\n b|", editor_outdent, "x\n^a\nb|"},
        {"  a^;\n\n  // b|", editor_toggle_comment, "  // a^;\n\n  // // b|"},
        {"  // a^;\n\n  //b|", editor_toggle_comment, "  a^;\n\n  b|"},
    };
    for (size_t i = 0; i < LL_COUNT(cases); i++) {
        editor self = editor_of(cases[i].before);
        assert_true(cases[i].edit(&self));
        assert_editor(&self, cases[i].after);
        assert_true(editor_undo(&self));
        assert_editor(&self, cases[i].before);
        editor_free(&self);
    }
}

static void typing_is_undone_by_words(void **state) {
    (void)state;
    editor self = editor_of("^old|");
    for (const char *key = "let ab"; *key; key++) {
        editor_type(&self, (char[]){*key, '\0'});
    }
    editor_undo(&self);
    assert_editor(&self, "let|");
    editor_undo(&self);
    assert_editor(&self, "^old|");
    assert_false(editor_undo(&self));
    editor_free(&self);
}

static void what_does_not_fit_is_refused(void **state) {
    (void)state;
    editor self = editor_of("a|");
    assert_false(editor_insert(&self, "caf\xe9"));
    char *long_text = memset(ll_alloc(EDITOR_MAX_BYTES + 1, 1), 'x', EDITOR_MAX_BYTES);
    assert_false(editor_insert(&self, long_text));
    assert_editor(&self, "a|");
    // The history forgets its oldest changes, and the rest still apply.
    for (int letter = 'a'; letter <= 't'; letter++) {
        long_text[0] = (char)letter;
        editor_select(&self, 0, SIZE_MAX);
        assert_true(editor_insert(&self, long_text));
    }
    assert_false(editor_type(&self, "x"));
    char letter = 't';
    while (editor_undo(&self)) {
        assert_int_equal(editor_text(&self)[0], --letter);
    }
    assert_in_range(letter, 'a', 'k');
    free(long_text);
    editor_free(&self);
}

// ---- Against a plain string

enum { STEPS = 400, MOST_BYTES = 8192 };

typedef struct {
    char text[MOST_BYTES];
    char *states[STEPS + 1]; // each text that undoing may go back to
    size_t count, current;
} plain;

static void plain_replace(plain *model, editor_range range, const char *with) {
    char *joined =
        ll_format("%.*s%s%s", (int)range.from, model->text, with, model->text + range.to);
    assert_true(strlen(joined) < MOST_BYTES);
    memcpy(model->text, joined, strlen(joined) + 1);
    free(joined);
}

// For the edits that may only add or take away those characters.
static void plain_accept(plain *model, const char *text, const char *ignored) {
    const char *old = model->text;
    for (const char *new = text; *(old += strspn(old, ignored)) | *(new += strspn(new, ignored));) {
        assert_int_equal(*old++, *new ++);
    }
    plain_replace(model, (editor_range){0, strlen(model->text)}, text);
}

static void change_at_random(editor *self, plain *model, unsigned *seed) {
    static const char *const texts[] = {"a",           "b", " ",  "é",   "e\xcc\x81",
                                        "👩‍💻", "{", "//", "x\ny"};
    const char *text = texts[(size_t)rand_r(seed) % LL_COUNT(texts)];
    editor_range range = editor_selection(self);
    switch (rand_r(seed) % 6) {
    case 0:
        editor_insert(self, "1\r\n2\r");
        plain_replace(model, range, "1\n2\n");
        break;
    case 1: {
        editor_motion motion = (editor_motion)(rand_r(seed) % MOTION_UP);
        if (range.from == range.to) {
            editor_move(self, motion, true);
            range = editor_selection(self);
            editor_select(self, self->anchor, self->anchor);
        }
        editor_delete(self, motion);
        plain_replace(model, range, "");
        break;
    }
    case 2:
        editor_break_line(self);
        plain_replace(model, range, "");
        plain_accept(model, editor_text(self), " \n");
        break;
    case 3: {
        bool (*const edits[])(editor *) = {editor_indent, editor_outdent, editor_toggle_comment};
        edits[rand_r(seed) % 3](self);
        plain_accept(model, editor_text(self), " /");
        break;
    }
    default:
        editor_type(self, text);
        plain_replace(model, range, text);
    }
}

static void remember(plain *model, bool joined_the_last) {
    if (strcmp(model->states[model->current], model->text) == 0) {
        return;
    }
    model->current -= joined_the_last;
    while (model->count > model->current + 1) {
        free(model->states[--model->count]);
    }
    model->current = model->count;
    model->states[model->count++] = ll_strdup(model->text);
}

static void act_at_random(editor *self, plain *model, unsigned *seed) {
    int choice = rand_r(seed) % 12;
    if (choice < 3) {
        editor_move(self, (editor_motion)(rand_r(seed) % MOTION_COUNT), choice == 0);
    } else if (choice == 3) {
        size_t anchor = (size_t)rand_r(seed) % (self->text.length + 3);
        editor_select(self, anchor, anchor + (size_t)rand_r(seed) % 6);
    } else if (choice < 6) {
        bool can = choice == 4 ? model->current > 0 : model->current + 1 < model->count;
        assert_int_equal(choice == 4 ? editor_undo(self) : editor_redo(self), can);
        if (can) {
            model->current = choice == 4 ? model->current - 1 : model->current + 1;
        }
        plain_replace(model, (editor_range){0, strlen(model->text)}, model->states[model->current]);
    } else {
        size_t applied = self->applied;
        change_at_random(self, model, seed);
        remember(model, self->applied == applied);
    }
}

static void random_keys_agree_with_a_plain_string(void **state) {
    (void)state;
    for (unsigned run = 1; run <= 200; run++) {
        unsigned seed = run;
        editor self = editor_of("|");
        plain model = {.states = {ll_strdup("")}, .count = 1};
        for (int step = 0; step < STEPS; step++) {
            act_at_random(&self, &model, &seed);
            assert_string_equal(editor_text(&self), model.text);
            editor_range range = editor_selection(&self);
            assert_true(range.to <= strlen(model.text));
            const utf8proc_uint8_t *bytes = (const utf8proc_uint8_t *)model.text;
            assert_true(utf8proc_iterate(bytes + range.from, -1, &(int32_t){0}) > 0);
            assert_true(utf8proc_iterate(bytes + range.to, -1, &(int32_t){0}) > 0);
        }
        while (editor_undo(&self)) {
        }
        assert_editor(&self, "|");
        for (size_t i = 0; i < model.count; i++) {
            free(model.states[i]);
        }
        editor_free(&self);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_caret_moves_as_in_other_editors),
        cmocka_unit_test(lines_are_indented_as_the_text_is),
        cmocka_unit_test(typing_is_undone_by_words),
        cmocka_unit_test(what_does_not_fit_is_refused),
        cmocka_unit_test(random_keys_agree_with_a_plain_string),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
