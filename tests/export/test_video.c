// Videos are decoded again by ffmpeg, where it is installed. Its failures come from stand-ins.
#include <stdlib.h>
#include <sys/stat.h>

#include "app/export/ffmpeg.h"
#include "app/export/video.h"
#include "loop/memory.h"
#include "tests/export/folder.h"

enum { WIDTH = 161, HEIGHT = 91, FRAMES = 12 };

// The left half is orange, and its blue counts the frames.
static char *make_video(const char *path, bool transparent) {
    fonts *fonts = fonts_create();
    video *video = NULL;
    char *error =
        video_open(&video, &(video_options){path, {WIDTH, HEIGHT}, 60, FRAMES, transparent}, fonts);
    draw_list list = {0};
    for (int i = 0; video && i < FRAMES; i++) {
        draw_list_begin(&list, (extent){WIDTH, HEIGHT}, (color){0, 0, 0, transparent ? 0 : 0xff});
        color orange = {0xf0, 0x80, (uint8_t)(i * 20), transparent ? 0x80 : 0xff};
        draw_box(&list, (rect){0, 0, 80, HEIGHT}, 0, orange);
        video_add(video, &list);
    }
    error = video ? video_finish(video) : error;
    draw_list_free(&list);
    fonts_destroy(fonts);
    return error;
}

static void need_ffmpeg(void) {
    ffmpeg run = {0};
    char *reason = ffmpeg_start(&run, "-version", (FILE *[FFMPEG_FILES]){0});
    ffmpeg_kill(&run);
    if (reason) {
        free(reason);
        puts("left out: there is no ffmpeg");
        skip();
    }
}

// Checks one pixel of the left half in every frame.
static void assert_frames(const char *path, const char *decoder, size_t stride, int alpha) {
    FILE *files[FFMPEG_FILES] = {fopen(path, "r"), fopen("pixels", "w")};
    char *arguments = ll_format("%s-i " FFMPEG_FILE_0 " -r 25 -sws_flags "
                                "accurate_rnd+full_chroma_int -vf "
                                "setpts=N/25/TB,format=rgba,crop=1:1:40:40 "
                                "-f rawvideo " FFMPEG_FILE_1,
                                decoder);
    ffmpeg run = {0};
    assert_succeeds(ffmpeg_start(&run, arguments, files));
    assert_succeeds(ffmpeg_finish(&run));
    size_t length = 0;
    uint8_t *pixels = (uint8_t *)read_bytes("pixels", &length);
    assert_int_equal(length, FRAMES / stride * 4);
    for (size_t i = 0; i < length / 4; i++) {
        const int expected[] = {0xf0, 0x80, (int)(i * stride * 20), alpha};
        for (size_t channel = 0; channel < 4; channel++) {
            assert_in_range(abs(pixels[i * 4 + channel] - expected[channel]), 0, 4);
        }
    }
    free(pixels);
    free(arguments);
    fclose(files[0]);
    fclose(files[1]);
}

static void every_format_keeps_frames_and_colours(void **state) {
    (void)state;
    need_ffmpeg();
    assert_succeeds(make_video("-y http:a $(b).MP4", false));
    assert_frames("-y http:a $(b).MP4", "", 1, 0xff);
    assert_succeeds(make_video("a.gif", false));
    assert_frames("a.gif", "", 2, 0xff);

    fonts *fonts = fonts_create();
    char *error = video_check_encoder(&(video_options){"a.webm", {WIDTH, HEIGHT}, 60}, fonts);
    fonts_destroy(fonts);
    if (error) {
        assert_fails(error, "needs an ffmpeg with libvpx-vp9");
        puts("left out: WebM, since this ffmpeg has no libvpx-vp9");
        return;
    }
    assert_succeeds(make_video("a.webm", false));
    assert_frames("a.webm", "", 1, 0xff);
    assert_succeeds(make_video("clear.webm", true));
    assert_frames("clear.webm", "-c:v libvpx-vp9 ", 1, 0x80);
}

static void what_cannot_be_made_is_refused(void **state) {
    (void)state;
    assert_fails(make_video("a.avi", false), ".mp4, .webm or .gif");
    assert_fails(make_video("a.mp4", true), "only .webm can be transparent");
    assert_fails(make_video("missing/a.mp4", false), "No such file");
}

static char *make_video_with_stand_in(const char *script) {
    if (script) {
        write_text("ffmpeg", script);
        chmod("ffmpeg", 0700);
    }
    char *usual = ll_format("%s", getenv("PATH"));
    setenv("PATH", ".", 1);
    char *error = make_video("a.mp4", false);
    setenv("PATH", usual, 1);
    free(usual);
    return error;
}

static void a_failing_ffmpeg_keeps_the_old_file(void **state) {
    (void)state;
    write_text("a.mp4", "old");
    assert_fails(make_video_with_stand_in(NULL), "video needs ffmpeg");
    assert_fails(
        make_video_with_stand_in("#!/bin/sh\necho half >&3\necho Unknown encoder >&2\nexit 1\n"),
        "ffmpeg failed: Unknown encoder; this format needs an ffmpeg with libx264");
    assert_fails(make_video_with_stand_in("#!/bin/sh\nexit 7\n"), "status 7");
    assert_fails(make_video_with_stand_in("#!/bin/sh\necho half >&3\n"), "before the last frame");
    assert_fails(make_video_with_stand_in("#!/bin/sh\nexec /bin/cat >/dev/null\n"),
                 "wrote nothing");
    assert_file_holds("a.mp4", "old");
    assert_int_equal(folder_count_files(), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(every_format_keeps_frames_and_colours),
        FOLDER_TEST(what_cannot_be_made_is_refused),
        FOLDER_TEST(a_failing_ffmpeg_keeps_the_old_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
