#include "app/export/video.h"

#include <assert.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/base/file_name.h"
#include "app/export/ffmpeg.h"
#include "app/export/image.h"
#include "app/export/user_file.h"
#include "loop/memory.h"
#include "render/backend/png_file.h"

// Browsers slow down a GIF whose frames last under 20 ms.
enum { GIF_MOST_FPS = 50, BAR_WIDTH = 30 };

// Left to itself, ffmpeg converts by BT.601 and does not say so, and players assume BT.709.
#define TO_BT709 "scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_int"
// Before 7.1, ffmpeg takes these from the output's options; since then, from the input's frames.
#define SRGB "-color_primaries bt709 -color_trc iec61966_2_1"
#define TAGS "-colorspace bt709 -color_range mpeg " SRGB
#define VP9 "-c:v libvpx-vp9 -crf 24 -b:v 0 -deadline realtime -cpu-used 6 -row-mt 1"
// No date and no random id, so that the same run gives the same bytes.
#define INTO(format) \
    " -metadata comment=" VIDEO_SIGNATURE " -fflags +bitexact -f " format " " FFMPEG_FILE_0

typedef struct {
    const char *extension;
    const char *encoder; // that a build of ffmpeg may lack
    const char *arguments;
    const char *transparent_arguments;
    // A GIF's palette depends on every frame. Rather than have ffmpeg hold them in memory, the
    // first pass leaves them and the palette in temporary files.
    const char *second_pass;
} format;

static const format formats[] = {
    {.extension = ".mp4",
     .encoder = "libx264",
     .arguments = "-vf " TO_BT709 " -pix_fmt yuv420p " TAGS
                  " -c:v libx264 -crf 16 -preset veryfast" INTO("mp4")},
    {.extension = ".webm",
     .encoder = "libvpx-vp9",
     .arguments = "-vf " TO_BT709 " -pix_fmt yuv420p " TAGS " " VP9 INTO("webm"),
     .transparent_arguments = "-vf " TO_BT709 " -pix_fmt yuva420p " TAGS " " VP9 INTO("webm")},
    {.extension = ".gif",
     .encoder = "gif",
     .arguments = "-c:v qtrle -pix_fmt rgb24 -f mov " FFMPEG_FILE_1
                  " -vf palettegen -c:v rawvideo -f nut " FFMPEG_FILE_2,
     // Flat colours need no dithering, and it would make still areas crawl.
     .second_pass = "-f mov -i " FFMPEG_FILE_1 " -f nut -i " FFMPEG_FILE_2
                    " -lavfi paletteuse=dither=none:diff_mode=rectangle" INTO("gif")},
};

struct video {
    const format *format;
    pixel_size size;
    output output;
    FILE *files[FFMPEG_FILES]; // the output's, then the temporary ones
    ffmpeg encoder;
    canvas *canvas;
    uint8_t *straight; // of a transparent video: a frame in RGBA, not premultiplied
    uint64_t stride;   // one frame in so many is kept
    uint64_t added;
    uint64_t expected;
    bool failed;
    bool shows_progress;
};

static const format *format_of(const char *path) {
    for (size_t i = 0; i < LL_COUNT(formats); i++) {
        if (name_has_extension(path, formats[i].extension)) {
            return &formats[i];
        }
    }
    return NULL;
}

// Frees the reason, which may be NULL.
static char *error_from(const video *video, char *reason) {
    char *error = reason ? output_error(video->output.path, reason) : NULL;
    free(reason);
    return error;
}

char *video_check_format(const char *path, bool transparent, pixel_size size) {
    const format *format = format_of(path);
    if (!format) {
        return output_error(path, "a video's name must end in .mp4, .webm or .gif");
    }
    if (transparent && !format->transparent_arguments) {
        return output_error(path, "of the video formats, only .webm can be transparent");
    }
    return image_check_size(path, size);
}

static char *check(const video_options *options, fonts *fonts) {
    const char *reason = fonts_check(fonts);
    return reason ? output_error(options->path, reason)
                  : video_check_format(options->path, options->transparent, options->size);
}

static char *start_encoder(video *video, const video_options *options) {
    const format *format = video->format;
    video->files[0] = video->output.file;
    for (size_t i = 1; format->second_pass && i < FFMPEG_FILES; i++) {
        video->files[i] = tmpfile();
        if (!video->files[i]) {
            return ll_format("no temporary file: %s", strerror(errno));
        }
    }
    const char *canvas_order = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? "bgra" : "argb";
    char *arguments = ll_format(
        "-f rawvideo -pixel_format %s -video_size %dx%d -framerate %ld/1000 " SRGB " -i pipe:0 %s",
        options->transparent ? "rgba" : canvas_order, video->size.width, video->size.height,
        lround(options->fps * 1000 / (double)video->stride),
        options->transparent ? format->transparent_arguments : format->arguments);
    char *reason = ffmpeg_start(&video->encoder, arguments, video->files);
    free(arguments);
    return reason;
}

char *video_open(video **opened, const video_options *options, fonts *fonts) {
    char *error = check(options, fonts);
    if (error) {
        return error;
    }
    const format *format = format_of(options->path);
    assert(format && options->fps > 0);
    video *video = ll_alloc(1, sizeof *video);
    video->format = format;
    video->size = options->size;
    video->stride = 1;
    if (format->second_pass) {
        video->stride = (uint64_t)ceil(options->fps / GIF_MOST_FPS);
    } else {
        video->size.width += video->size.width % 2;
        video->size.height += video->size.height % 2;
    }
    video->canvas = canvas_create(fonts);
    if (options->transparent) {
        video->straight = ll_alloc((size_t)video->size.width * (size_t)video->size.height, 4);
    }
    video->expected = options->frames;
    video->shows_progress = isatty(STDERR_FILENO);
    error = output_open(&video->output, options->path);
    error = error ? error : error_from(video, start_encoder(video, options));
    if (error) {
        video_discard(video);
    } else {
        *opened = video;
    }
    return error;
}

static void show_progress(const video *video) {
    if (video->added > video->expected) {
        fprintf(stderr, "\r%" PRIu64 " frames\033[K", video->added);
        return;
    }
    char bar[BAR_WIDTH + 1] = {0};
    memset(bar, '-', BAR_WIDTH);
    memset(bar, '#', video->added * BAR_WIDTH / video->expected);
    fprintf(stderr, "\r[%s] %" PRIu64 " of %" PRIu64 " frames\033[K", bar, video->added,
            video->expected);
}

bool video_add(video *video, const draw_list *list) {
    if (!video->failed && video->added++ % video->stride == 0) {
        canvas_frame frame = canvas_draw(video->canvas, list, video->size);
        size_t count = (size_t)frame.size.width * (size_t)frame.size.height;
        const void *bytes = frame.pixels;
        // ffmpeg's own filter for this does nothing since 8.1.
        if (video->straight) {
            pixels_to_bytes(frame.pixels, count, true, video->straight);
            bytes = video->straight;
        }
        video->failed = output_send(video->encoder.input, bytes, count * 4) != 0;
        if (video->shows_progress) {
            show_progress(video);
        }
    }
    return !video->failed;
}

// ffmpeg writes no metadata into a GIF, so a comment extension goes before the trailer.
static char *sign_gif(FILE *file) {
    bool is_signed =
        fseek(file, -1, SEEK_END) == 0 &&
        fprintf(file, "\x21\xfe%c%s%c;", (int)strlen(VIDEO_SIGNATURE), VIDEO_SIGNATURE, 0) > 0;
    return is_signed ? NULL : ll_strdup(strerror(errno));
}

static char *finish_encoding(video *video) {
    if (video->added == 0) {
        return ll_strdup("the run ended before its first frame");
    }
    if (video->shows_progress) {
        fputs("\rencoding\033[K", stderr);
    }
    char *reason = ffmpeg_finish(&video->encoder);
    // An encoder's options are unknown to an ffmpeg that lacks it.
    if (reason && (strstr(reason, "Unknown encoder") || strstr(reason, "Unrecognized option"))) {
        char *cause =
            ll_format("%s; this format needs an ffmpeg with %s", reason, video->format->encoder);
        free(reason);
        return cause;
    }
    if (!reason && video->failed) {
        reason = ll_strdup("ffmpeg ended before the last frame");
    }
    if (!reason && video->format->second_pass) {
        reason = ffmpeg_start(&video->encoder, video->format->second_pass, video->files);
        reason = reason ? reason : ffmpeg_finish(&video->encoder);
    }
    if (!reason && lseek(fileno(video->output.file), 0, SEEK_END) <= 0) {
        reason = ll_strdup("ffmpeg wrote nothing");
    }
    if (!reason && strcmp(video->format->extension, ".gif") == 0) {
        reason = sign_gif(video->output.file);
    }
    return reason;
}

char *video_finish(video *video) {
    char *error = error_from(video, finish_encoding(video));
    error = error ? error : output_commit(&video->output);
    video_discard(video);
    return error;
}

char *video_check_encoder(const video_options *options, fonts *fonts) {
    video_options small = *options;
    small.size = (pixel_size){64, 64};
    video *video = NULL;
    char *error = video_open(&video, &small, fonts);
    if (!video) {
        return error;
    }
    video->shows_progress = false;
    draw_list blank = {0};
    draw_list_begin(&blank, (extent){64, 64}, (color){0, 0, 0, 0xff});
    video_add(video, &blank);
    draw_list_free(&blank);
    error = error_from(video, finish_encoding(video));
    video_discard(video);
    return error;
}

void video_discard(video *video) {
    if (!video) {
        return;
    }
    if (video->shows_progress && video->added > 0) {
        fputs("\r\033[K", stderr);
    }
    ffmpeg_kill(&video->encoder);
    for (size_t i = 1; i < FFMPEG_FILES; i++) {
        if (video->files[i]) {
            fclose(video->files[i]);
        }
    }
    output_discard(&video->output);
    canvas_destroy(video->canvas);
    free(video->straight);
    free(video);
}
