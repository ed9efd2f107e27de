// Colours: names, hex, rgb(), hsl(), and the theme's own.
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "app/model/dom/css/value.h"
#include "loop/memory.h"

// CSS Color 4, section 6.1.
static const struct {
    const char *name;
    uint32_t rgb;
} named[] = {
    {"aliceblue", 0xf0f8ff},
    {"antiquewhite", 0xfaebd7},
    {"aqua", 0x00ffff},
    {"aquamarine", 0x7fffd4},
    {"azure", 0xf0ffff},
    {"beige", 0xf5f5dc},
    {"bisque", 0xffe4c4},
    {"black", 0x000000},
    {"blanchedalmond", 0xffebcd},
    {"blue", 0x0000ff},
    {"blueviolet", 0x8a2be2},
    {"brown", 0xa52a2a},
    {"burlywood", 0xdeb887},
    {"cadetblue", 0x5f9ea0},
    {"chartreuse", 0x7fff00},
    {"chocolate", 0xd2691e},
    {"coral", 0xff7f50},
    {"cornflowerblue", 0x6495ed},
    {"cornsilk", 0xfff8dc},
    {"crimson", 0xdc143c},
    {"cyan", 0x00ffff},
    {"darkblue", 0x00008b},
    {"darkcyan", 0x008b8b},
    {"darkgoldenrod", 0xb8860b},
    {"darkgray", 0xa9a9a9},
    {"darkgreen", 0x006400},
    {"darkgrey", 0xa9a9a9},
    {"darkkhaki", 0xbdb76b},
    {"darkmagenta", 0x8b008b},
    {"darkolivegreen", 0x556b2f},
    {"darkorange", 0xff8c00},
    {"darkorchid", 0x9932cc},
    {"darkred", 0x8b0000},
    {"darksalmon", 0xe9967a},
    {"darkseagreen", 0x8fbc8f},
    {"darkslateblue", 0x483d8b},
    {"darkslategray", 0x2f4f4f},
    {"darkslategrey", 0x2f4f4f},
    {"darkturquoise", 0x00ced1},
    {"darkviolet", 0x9400d3},
    {"deeppink", 0xff1493},
    {"deepskyblue", 0x00bfff},
    {"dimgray", 0x696969},
    {"dimgrey", 0x696969},
    {"dodgerblue", 0x1e90ff},
    {"firebrick", 0xb22222},
    {"floralwhite", 0xfffaf0},
    {"forestgreen", 0x228b22},
    {"fuchsia", 0xff00ff},
    {"gainsboro", 0xdcdcdc},
    {"ghostwhite", 0xf8f8ff},
    {"gold", 0xffd700},
    {"goldenrod", 0xdaa520},
    {"gray", 0x808080},
    {"green", 0x008000},
    {"greenyellow", 0xadff2f},
    {"grey", 0x808080},
    {"honeydew", 0xf0fff0},
    {"hotpink", 0xff69b4},
    {"indianred", 0xcd5c5c},
    {"indigo", 0x4b0082},
    {"ivory", 0xfffff0},
    {"khaki", 0xf0e68c},
    {"lavender", 0xe6e6fa},
    {"lavenderblush", 0xfff0f5},
    {"lawngreen", 0x7cfc00},
    {"lemonchiffon", 0xfffacd},
    {"lightblue", 0xadd8e6},
    {"lightcoral", 0xf08080},
    {"lightcyan", 0xe0ffff},
    {"lightgoldenrodyellow", 0xfafad2},
    {"lightgray", 0xd3d3d3},
    {"lightgreen", 0x90ee90},
    {"lightgrey", 0xd3d3d3},
    {"lightpink", 0xffb6c1},
    {"lightsalmon", 0xffa07a},
    {"lightseagreen", 0x20b2aa},
    {"lightskyblue", 0x87cefa},
    {"lightslategray", 0x778899},
    {"lightslategrey", 0x778899},
    {"lightsteelblue", 0xb0c4de},
    {"lightyellow", 0xffffe0},
    {"lime", 0x00ff00},
    {"limegreen", 0x32cd32},
    {"linen", 0xfaf0e6},
    {"magenta", 0xff00ff},
    {"maroon", 0x800000},
    {"mediumaquamarine", 0x66cdaa},
    {"mediumblue", 0x0000cd},
    {"mediumorchid", 0xba55d3},
    {"mediumpurple", 0x9370db},
    {"mediumseagreen", 0x3cb371},
    {"mediumslateblue", 0x7b68ee},
    {"mediumspringgreen", 0x00fa9a},
    {"mediumturquoise", 0x48d1cc},
    {"mediumvioletred", 0xc71585},
    {"midnightblue", 0x191970},
    {"mintcream", 0xf5fffa},
    {"mistyrose", 0xffe4e1},
    {"moccasin", 0xffe4b5},
    {"navajowhite", 0xffdead},
    {"navy", 0x000080},
    {"oldlace", 0xfdf5e6},
    {"olive", 0x808000},
    {"olivedrab", 0x6b8e23},
    {"orange", 0xffa500},
    {"orangered", 0xff4500},
    {"orchid", 0xda70d6},
    {"palegoldenrod", 0xeee8aa},
    {"palegreen", 0x98fb98},
    {"paleturquoise", 0xafeeee},
    {"palevioletred", 0xdb7093},
    {"papayawhip", 0xffefd5},
    {"peachpuff", 0xffdab9},
    {"peru", 0xcd853f},
    {"pink", 0xffc0cb},
    {"plum", 0xdda0dd},
    {"powderblue", 0xb0e0e6},
    {"purple", 0x800080},
    {"rebeccapurple", 0x663399},
    {"red", 0xff0000},
    {"rosybrown", 0xbc8f8f},
    {"royalblue", 0x4169e1},
    {"saddlebrown", 0x8b4513},
    {"salmon", 0xfa8072},
    {"sandybrown", 0xf4a460},
    {"seagreen", 0x2e8b57},
    {"seashell", 0xfff5ee},
    {"sienna", 0xa0522d},
    {"silver", 0xc0c0c0},
    {"skyblue", 0x87ceeb},
    {"slateblue", 0x6a5acd},
    {"slategray", 0x708090},
    {"slategrey", 0x708090},
    {"snow", 0xfffafa},
    {"springgreen", 0x00ff7f},
    {"steelblue", 0x4682b4},
    {"tan", 0xd2b48c},
    {"teal", 0x008080},
    {"thistle", 0xd8bfd8},
    {"tomato", 0xff6347},
    {"turquoise", 0x40e0d0},
    {"violet", 0xee82ee},
    {"wheat", 0xf5deb3},
    {"white", 0xffffff},
    {"whitesmoke", 0xf5f5f5},
    {"yellow", 0xffff00},
    {"yellowgreen", 0x9acd32},
};

static color from_rgb(uint32_t rgb) {
    return (color){(uint8_t)(rgb >> 16), (uint8_t)(rgb >> 8), (uint8_t)rgb, 0xff};
}

static bool parse_hex(css_span digits, color *parsed) {
    size_t step = digits.length <= 4 ? 1 : 2;
    if (digits.length != 3 * step && digits.length != 4 * step) {
        return false;
    }
    uint8_t channels[4] = {0, 0, 0, 0xff};
    for (size_t i = 0; i < digits.length; i += step) {
        char pair[] = {digits.start[i], digits.start[i + step - 1], '\0'};
        if (!isxdigit((unsigned char)pair[0]) || !isxdigit((unsigned char)pair[1])) {
            return false;
        }
        channels[i / step] = (uint8_t)strtoul(pair, NULL, 16);
    }
    *parsed = (color){channels[0], channels[1], channels[2], channels[3]};
    return true;
}

// A share from 0 to 1, given as a percentage or out of `whole`.
static bool parse_share(css_span span, float whole, float *share) {
    css_span unit;
    if (!css_parse_dimension(span, share, &unit) || (unit.length > 0 && !css_span_is(unit, "%"))) {
        return false;
    }
    *share = clamp(*share / (unit.length > 0 ? 100 : whole), 0, 1);
    return true;
}

static bool parse_hsl(const css_span parts[3], float rgb[3]) {
    float degrees = 0;
    float saturation = 0;
    float lightness = 0;
    double radians = 0;
    if (css_parse_angle(parts[0], &radians, NULL)) {
        degrees = (float)(radians * 180 / M_PI);
    } else if (!css_parse_number(parts[0], &degrees, NULL)) {
        return false;
    }
    if (!parse_share(parts[1], 100, &saturation) || !parse_share(parts[2], 100, &lightness)) {
        return false;
    }
    float reach = saturation * fminf(lightness, 1 - lightness);
    for (int i = 0; i < 3; i++) {
        float k = fmodf((float)(24 - 4 * i) + fmodf(degrees, 360) / 30, 12);
        rgb[i] = lightness - reach * clamp(fminf(k - 3, 9 - k), -1, 1);
    }
    return true;
}

static uint8_t to_byte(float share) {
    return (uint8_t)(share * 255 + 0.5001F);
}

static bool parse_call(css_span name, css_span arguments, color *parsed) {
    css_span parts[5];
    for (size_t i = 0; i < LL_COUNT(parts); i++) {
        parts[i] = css_take(&arguments, ",/" DOM_SPACE);
    }
    float rgb[3] = {0};
    float alpha = 1;
    bool valid = css_span_among(name, "rgb rgba")
                     ? parse_share(parts[0], 255, &rgb[0]) && parse_share(parts[1], 255, &rgb[1]) &&
                           parse_share(parts[2], 255, &rgb[2])
                     : css_span_among(name, "hsl hsla") && parse_hsl(parts, rgb);
    if (!valid || parts[4].length > 0 ||
        (parts[3].length > 0 && !parse_share(parts[3], 1, &alpha))) {
        return false;
    }
    *parsed = (color){to_byte(rgb[0]), to_byte(rgb[1]), to_byte(rgb[2]), to_byte(alpha)};
    return true;
}

static bool parse_themed(css_span variable, uint16_t *offset) {
    const theme_variable *row = theme_variables;
    while (row->name && !css_span_is(variable, row->name)) {
        row++;
    }
    *offset = row->offset;
    return row->name != NULL;
}

static bool parse_name(css_span span, css_color *parsed, css_writer *out) {
    if (css_span_among(span, "transparent currentcolor")) {
        bool current = css_span_is(span, "currentcolor");
        parsed->source = current ? COLOR_CURRENT : COLOR_LITERAL;
        css_write(out, current ? "currentcolor" : "transparent");
        return true;
    }
    for (size_t i = 0; i < LL_COUNT(named); i++) {
        if (named[i].name[0] == (span.start[0] | 0x20) && css_span_is(span, named[i].name)) {
            parsed->rgba = from_rgb(named[i].rgb);
            css_write_text(out, named[i].name);
            return true;
        }
    }
    return false;
}

bool css_parse_color(css_span span, css_color *parsed, css_writer *out) {
    *parsed = (css_color){.source = COLOR_LITERAL};
    css_span name;
    css_span arguments;
    bool call = css_split_call(span, &name, &arguments);
    if (span.length == 0 || (!call && span.start[0] != '#')) {
        return span.length > 0 && parse_name(span, parsed, out);
    }
    if (call && css_span_is(name, "var") && parse_themed(arguments, &parsed->offset)) {
        parsed->source = COLOR_THEMED;
        css_write_span(out, span);
        return true;
    }
    if (call ? parse_call(name, arguments, &parsed->rgba)
             : parse_hex((css_span){span.start + 1, span.length - 1}, &parsed->rgba)) {
        css_write_color(out, parsed->rgba);
        return true;
    }
    return false;
}

color css_color_in(css_color value, const theme *theme) {
    if (value.source == COLOR_THEMED) {
        memcpy(&value.rgba, (const char *)theme + value.offset, sizeof value.rgba);
    }
    return value.source == COLOR_READABLE ? (color){0, 0, 0, 0xff} : value.rgba;
}

void css_write_color(css_writer *out, color value) {
    if (value.a == 0xff) {
        css_write(out, "rgb(%d, %d, %d)", value.r, value.g, value.b);
        return;
    }
    // Two decimals where they give the same byte back, else three: CSSOM's rule.
    float alpha = roundf((float)value.a / 2.55F) / 100;
    if (to_byte(alpha) != value.a) {
        alpha = roundf((float)value.a / 0.255F) / 1000;
    }
    css_write(out, "rgba(%d, %d, %d, %g)", value.r, value.g, value.b, alpha);
}
