#include "render/draw/theme.h"

#include <stddef.h>

const theme theme_dark = {
    .name = "dark",
    .background = RGB(0x0f1218),
    .panel = RGB(0x1a1e28),
    .well = RGB(0x0f1218),
    .control = RGB(0x2b3242),
    .rule = RGB(0x323a4b),
    .text = RGB(0xeef1f7),
    .muted = RGB(0x9ba6ba),
    .on_fill = RGB(0x0f1218),
    .hues =
        {
            [HUE_TASK] = {RGB(0xf0b429), RGB(0xf0b429), RGB(0x403828)},
            [HUE_MICROTASK] = {RGB(0xc792ea), RGB(0xcd9df0), RGB(0x39324b)},
            [HUE_RENDERING] = {RGB(0x56b4e9), RGB(0x62bbee), RGB(0x24394b)},
            [HUE_LAYOUT] = {RGB(0x8f9dff), RGB(0x9eaaff), RGB(0x2f354f)},
            [HUE_GOOD] = {RGB(0x2fbf8f), RGB(0x3fcf9f), RGB(0x1e3b3b)},
            [HUE_BAD] = {RGB(0xff6347), RGB(0xff7a61), RGB(0x472a2d)},
            [HUE_INPUT] = {RGB(0xff9ecb), RGB(0xff9ecb), RGB(0x433545)},
            [HUE_NEUTRAL] = {RGB(0x9ba6ba), RGB(0xaab4c6), RGB(0x2f3542)},
        },
};

const theme theme_light = {
    .name = "light",
    .background = RGB(0xe9ecf2),
    .panel = RGB(0xffffff),
    .well = RGB(0xeef1f6),
    .control = RGB(0xdbe0ea),
    .rule = RGB(0xcfd5e1),
    .text = RGB(0x151a24),
    .muted = RGB(0x515c70),
    .on_fill = RGB(0x0f1218),
    .hues =
        {
            [HUE_TASK] = {RGB(0xf2b01e), RGB(0x7d5400), RGB(0xfdf0cf)},
            [HUE_MICROTASK] = {RGB(0xc08ae8), RGB(0x7433a8), RGB(0xf1e5fb)},
            [HUE_RENDERING] = {RGB(0x4aaee8), RGB(0x075f96), RGB(0xdceffb)},
            [HUE_LAYOUT] = {RGB(0x8c9aff), RGB(0x3b49c0), RGB(0xe6e9ff)},
            [HUE_GOOD] = {RGB(0x27b889), RGB(0x056a4a), RGB(0xd8f4ea)},
            [HUE_BAD] = {RGB(0xf4573b), RGB(0xb3250b), RGB(0xfde3de)},
            [HUE_INPUT] = {RGB(0xf584b9), RGB(0xab1f63), RGB(0xfde4f0)},
            [HUE_NEUTRAL] = {RGB(0xaab3c4), RGB(0x515c70), RGB(0xe6eaf1)},
        },
};

// clang-format off
#define HUE_VARIABLES(name, hue)                  \
    {name, offsetof(theme, hues[hue].fill)},      \
    {name "-ink", offsetof(theme, hues[hue].ink)}, \
    {name "-tint", offsetof(theme, hues[hue].tint)}
// clang-format on

const theme_variable theme_variables[] = {{"--panel", offsetof(theme, panel)},
                                          {"--well", offsetof(theme, well)},
                                          {"--control", offsetof(theme, control)},
                                          {"--rule", offsetof(theme, rule)},
                                          {"--text", offsetof(theme, text)},
                                          {"--muted", offsetof(theme, muted)},
                                          {"--on-fill", offsetof(theme, on_fill)},
                                          HUE_VARIABLES("--task", HUE_TASK),
                                          HUE_VARIABLES("--microtask", HUE_MICROTASK),
                                          HUE_VARIABLES("--rendering", HUE_RENDERING),
                                          HUE_VARIABLES("--layout", HUE_LAYOUT),
                                          HUE_VARIABLES("--good", HUE_GOOD),
                                          HUE_VARIABLES("--bad", HUE_BAD),
                                          HUE_VARIABLES("--input", HUE_INPUT),
                                          HUE_VARIABLES("--neutral", HUE_NEUTRAL),
                                          {NULL}};
