// Viewers differ in ligatures, digits and white space, and some ignore the CSS for them. So text is
// cut into pieces within which they cannot differ, and each piece is told where it starts.
#include "render/backend/svg.h"

#include <ctype.h>
#include <openssl/evp.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "loop/memory.h"
#include "render/backend/png_file.h"

static void write_escaped(FILE *file, const char *text) {
    for (; *text; text++) {
        if (strchr("<>&\"'", *text)) {
            fprintf(file, "&#%d;", *text);
        } else {
            fputc(*text, file);
        }
    }
}

static void write_number(FILE *file, const char *name, double value) {
    fprintf(file, " %s=\"%.9g\"", name, round(value * 100) / 100);
}

static void write_color(FILE *file, const char *property, color color) {
    fprintf(file, " %s=\"#%02x%02x%02x\"", property, color.r, color.g, color.b);
    if (color.a < 0xff) {
        fprintf(file, " %s-opacity=\"%.3f\"", property, color.a / 255.0);
    }
}

static void write_turn(FILE *file, const shape *shape) {
    if (shape->angle != 0) {
        fprintf(file, " transform=\"rotate(%.4f %.2f %.2f)\"", shape->angle * 180 / M_PI, shape->x,
                shape->y);
    }
}

static void write_polygon(FILE *file, const shape *box, const point *points, size_t count,
                          color color) {
    fputs("<polygon points=\"", file);
    for (size_t i = 0; i < count; i++) {
        pixel_point at = shape_point(box, points[i]);
        fprintf(file, "%s%.2f,%.2f", i > 0 ? " " : "", at.x, at.y);
    }
    fputc('"', file);
    write_color(file, "fill", color);
    fputs("/>\n", file);
}

// SVG strokes along the middle of an edge, and an outline lies inside its edges.
static void write_shape(FILE *file, const shape *box, color color) {
    double inset = box->stroke / 2;
    fputs("<rect", file);
    write_number(file, "x", box->x - box->half_width + inset);
    write_number(file, "y", box->y - box->half_height + inset);
    write_number(file, "width", 2 * (box->half_width - inset));
    write_number(file, "height", 2 * (box->half_height - inset));
    if (box->radius > inset) {
        write_number(file, "rx", box->radius - inset);
    }
    if (box->stroke > 0) {
        fputs(" fill=\"none\"", file);
        write_number(file, "stroke-width", box->stroke);
    }
    write_color(file, box->stroke > 0 ? "stroke" : "fill", color);
    write_turn(file, box);
    fputs("/>\n", file);
}

static void write_data_address(void *context, FILE *file, const bitmap *bitmap) {
    (void)context;
    fputs("data:image/png;base64,", file);
    char *png = NULL;
    size_t length = 0;
    FILE *memory = open_memstream(&png, &length);
    if (!memory) {
        return;
    }
    png_file_write(memory, bitmap->pixels, (pixel_size){bitmap->width, bitmap->height}, true);
    fclose(memory);
    unsigned char *base64 = ll_alloc(length / 3 + 2, 4);
    fwrite(base64, 1, (size_t)EVP_EncodeBlock(base64, (unsigned char *)png, (int)length), file);
    free(base64);
    free(png);
}

// Slide programs know only the older xlink:href.
static void write_bitmap(FILE *file, const shape *box, const bitmap *bitmap, uint8_t opacity,
                         const svg_linker *linker) {
    fputs("<image", file);
    write_number(file, "x", box->x - box->half_width);
    write_number(file, "y", box->y - box->half_height);
    write_number(file, "width", 2 * box->half_width);
    write_number(file, "height", 2 * box->half_height);
    write_number(file, "opacity", opacity / 255.0);
    fputs(" preserveAspectRatio=\"none\" xmlns:xlink=\"http://www.w3.org/1999/xlink\""
          " xlink:href=\"",
          file);
    linker->write_address(linker->context, file, bitmap);
    fputs("\"/>\n", file);
}

static bool is_ascii_sign(uint32_t code) {
    return code < 0x80 && !isalpha((int)code);
}

// Programming ligatures are made of punctuation, and the common ones start with an f.
static bool starts_piece(const uint32_t *code) {
    return code[0] != ' ' && (code[-1] == 'f' || is_ascii_sign(code[-1]) || is_ascii_sign(code[0]));
}

static void write_piece(FILE *file, const text_line *line, const text_run *run, double x,
                        uint32_t start, uint32_t end) {
    fputs("<tspan", file);
    write_number(file, "x", x);
    if (run->is_fallback) {
        fputs(" style=\"font-variant-ligatures: normal; font-family: '", file);
        write_escaped(file, run->typeface->family);
        fputs("', sans-serif\"", file);
    }
    fputc('>', file);
    // Viewers agree on these marks for an embedding, and not on the `direction` property. The
    // U+200F at its end keeps a last space inside it.
    if (run->right_to_left) {
        fputs("&#x202b;", file);
    }
    for (uint32_t i = start; i < end; i++) {
        uint8_t utf8[5] = {0};
        utf8proc_encode_char((int32_t)line->codes[i], utf8);
        write_escaped(file, (const char *)utf8);
    }
    fputs(run->right_to_left ? "&#x200f;&#x202c;</tspan>" : "</tspan>", file);
}

static void write_run(FILE *file, const shape *text, const text_line *line, const text_run *run) {
    uint32_t start = run->start;
    float x = run->x;
    for (uint32_t i = run->first_glyph; i < run->end_glyph && !run->right_to_left; i++) {
        const placed_glyph *glyph = &line->glyphs[i];
        if (i == run->first_glyph && is_ascii_sign(line->codes[start])) {
            x = glyph->x; // a digit stands in the middle of its room
        } else if (glyph->start > start && starts_piece(&line->codes[glyph->start])) {
            write_piece(file, line, run, text->x + x * text->em, start, glyph->start);
            start = glyph->start;
            x = glyph->x;
        }
    }
    write_piece(file, line, run, text->x + x * text->em, start, run->end);
}

// A viewer would order the runs of one element again, so each from right to left has its own.
static void write_text(FILE *file, const shape *text, const draw_item *item,
                       const text_line *line) {
    for (size_t i = 0; i < line->run_count; i++) {
        const text_run *run = &line->runs[i];
        if (i == 0 || run->right_to_left || run[-1].right_to_left) {
            fprintf(file, "%s<text class=\"face%d\"", i > 0 ? "</text>" : "", (int)item->font.face);
            write_number(file, "y", text->y);
            write_number(file, "font-size", text->em);
            write_color(file, "fill", item->color);
            write_turn(file, text);
            fputc('>', file);
        }
        write_run(file, text, line, run);
    }
    if (line->run_count > 0) {
        fputs("</text>\n", file);
    }
}

// Names the fonts that the text was measured in.
static void write_styles(FILE *file, fonts *fonts) {
    static const struct {
        const char *generic;
        int weight;
    } faces[FACE_COUNT] = {
        [FACE_SANS] = {"sans-serif", 400},
        [FACE_SANS_BOLD] = {"sans-serif", 600},
        [FACE_MONO] = {"monospace", 400},
        [FACE_MONO_BOLD] = {"monospace", 700},
    };
    fputs("<style>\n", file);
    for (font_face face = 0; face < FACE_COUNT; face++) {
        const char *family = fonts_family(fonts, face);
        fprintf(file, ".face%d { font-family: '", (int)face);
        write_escaped(file, family ? family : "");
        fprintf(file,
                "', %s; font-weight: %d; font-variant-ligatures: none; "
                "text-rendering: geometricPrecision; white-space: pre }\n",
                faces[face].generic, faces[face].weight);
    }
    fputs("</style>\n", file);
}

static void write_area(FILE *file, pixel_rect area) {
    fprintf(file, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\"", area.left, area.top,
            area.right - area.left, area.bottom - area.top);
}

// The id tells the area, so that pictures pasted into one page cannot take each other's clips.
static void begin_clip(FILE *file, pixel_rect clip, size_t serial) {
    char id[96];
    snprintf(id, sizeof id, "clip%zu-%d-%d-%d-%d", serial, clip.left, clip.top, clip.right,
             clip.bottom);
    fprintf(file, "<clipPath id=\"%s\">", id);
    write_area(file, clip);
    fprintf(file, "/></clipPath>\n<g clip-path=\"url(#%s)\">\n", id);
}

void svg_write_elements(FILE *file, const draw_list *list, pixel_size size, fonts *fonts,
                        const svg_linker *linker) {
    pixel_rect clip = {0, 0, size.width, size.height};
    if (list->background.a > 0) {
        write_area(file, clip);
        write_color(file, "fill", list->background);
        fputs("/>\n", file);
    }
    fputs("<g>\n", file);
    double scale = shape_scale(list, size);
    for (size_t i = 0; i < list->count; i++) {
        const draw_item *item = &list->items[i];
        shape shape = shape_place(item, scale, size);
        if (pixel_rect_is_empty(shape.bounds)) {
            continue;
        }
        if (memcmp(&shape.clip, &clip, sizeof clip) != 0) {
            clip = shape.clip;
            fputs("</g>\n", file);
            begin_clip(file, clip, i);
        }
        if (item->kind == DRAW_TEXT) {
            write_text(file, &shape, item,
                       fonts_set_line(fonts, item->font.face, draw_item_text(list, item),
                                      item->text_length));
        } else if (item->kind == DRAW_POLYGON) {
            write_polygon(file, &shape, draw_item_points(list, item), item->point_count,
                          item->color);
        } else if (item->kind == DRAW_BITMAP) {
            write_bitmap(file, &shape, item->bitmap, item->color.a, linker);
        } else {
            write_shape(file, &shape, item->color);
        }
    }
    fputs("</g>\n", file);
}

void svg_write(FILE *file, const draw_list *list, pixel_size size, fonts *fonts) {
    fprintf(file,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
            "viewBox=\"0 0 %d %d\" xml:space=\"preserve\">\n",
            size.width, size.height, size.width, size.height);
    write_styles(file, fonts);
    svg_write_elements(file, list, size, fonts, &(svg_linker){write_data_address, NULL});
    fputs("</svg>\n", file);
}
