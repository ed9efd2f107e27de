// The page's size, theme and visibility going in, and its picture coming out.

#include "app/base/base64.h"
#include "app/real/chromium/tab.h"
#include "render/draw/jpeg.h"

enum { JPEG_QUALITY = 92 };

// For the timeline's filmstrip.
#define SCREENSHOT_PERIOD (200 * LL_MS)

// From Chromium's AnimatedContentSampler: the gap that ends an animation, and nearly the time that
// it takes to detect one.
#define ANIMATION_GAP (250 * LL_MS)
#define LONGEST_SCREENCAST (900 * LL_MS)

// A screencast takes the view's own pixels, whatever the emulated density. So the view is made as
// large as the panel is on screen, and the page is drawn into it enlarged, as in DevTools' device
// mode.
static void size_view(tab *self) {
    double scale = self->conditions.scale;
    int width = (int)fmaxf(self->conditions.viewport.w, 1);
    int height = (int)fmaxf(self->conditions.viewport.h, 1);
    tab_call(self, "Emulation.setDeviceMetricsOverride",
             json_pack("{si si sf sf sb sb}", "width", width, "height", height, "deviceScaleFactor",
                       scale, "scale", scale, "mobile", false, "dontSetVisibleSize", true),
             NULL, 0);
    tab_call(self, "Emulation.setVisibleSize",
             json_pack("{si si}", "width", (int)fmax(width * scale, 1), "height",
                       (int)fmax(height * scale, 1)),
             NULL, 0);
}

static void on_window_to_fit(void *context, const devtools_reply *reply) {
    enum { WINDOW_FRAME = 200 }; // its toolbars and borders need less
    tab *self = context;
    if (self->conditions.hidden) {
        return;
    }
    extent viewport = self->conditions.viewport;
    tab_call(self, "Browser.setWindowBounds",
             json_pack("{sO* s{si si}}", "windowId", json_at(reply->result, "windowId"), "bounds",
                       "width", (int)(viewport.w * self->conditions.scale) + WINDOW_FRAME, "height",
                       (int)(viewport.h * self->conditions.scale) + WINDOW_FRAME),
             NULL, 0);
    size_view(self); // which followed the window
}

// Without a screencast, the browser counts a frame as dropped if all its changes lie outside the
// browser's own window. So that is made to hold the view.
static void apply_size(tab *self) {
    size_view(self);
    if (!self->setup.is_seen) {
        tab_call(self, "Browser.getWindowForTarget", NULL, on_window_to_fit, 0);
    }
}

// The same variables as the model's pages have.
void appearance_apply_theme(tab *self) {
    const theme *theme = self->conditions.theme;
    strbuf css = {0};
    strbuf_printf(&css, ":where(html) { color-scheme: %s;",
                  theme == &theme_light ? "light" : "dark");
    for (const theme_variable *each = theme_variables; each->name; each++) {
        const color *value = (const color *)((const char *)theme + each->offset);
        strbuf_printf(&css, "%s: #%02x%02x%02x;", each->name, value->r, value->g, value->b);
    }
    strbuf_add(&css, "background: var(--panel); color: var(--text) }");
    // Unseen, a script reads the browser's own colours, as it does in the model. But the demo's
    // boxes would have none, and so make no frames.
    if (self->setup.is_seen || self->is_demo) {
        tab_run(self, "setTheme", json_pack("[s]", css.data), NULL, 0);
    }
    strbuf_free(&css);
}

static void apply_color_scheme(tab *self) {
    const char *scheme = self->conditions.theme == &theme_light ? "light" : "dark";
    tab_call(self, "Emulation.setEmulatedMedia",
             json_pack("{s[{ss ss}]}", "features", "name", "prefers-color-scheme", "value", scheme),
             NULL, 0);
}

// Without a window, nothing else would give the page the focus.
static void set_focus(tab *self, bool has_focus) {
    tab_call(self, "Emulation.setFocusEmulationEnabled", json_pack("{sb}", "enabled", has_focus),
             NULL, 0);
}

void appearance_start_screencast(tab *self) {
    if (self->setup.is_seen && !self->conditions.hidden) {
        tab_call(self, "Page.startScreencast",
                 json_pack("{ss si sb}", "format", "jpeg", "quality", JPEG_QUALITY, "sendLastFrame",
                           true),
                 NULL, 0);
    }
}

// A page that is being filmed counts as visible, even in a minimised window.
static void on_window_found(void *context, const devtools_reply *reply) {
    tab *self = context;
    bool hidden = self->conditions.hidden;
    quiet_disturb(self);
    set_focus(self, !hidden);
    tab_call(self, "Page.stopScreencast", NULL, NULL, 0);
    tab_call(self, "Browser.setWindowBounds",
             json_pack("{sO* s{ss}}", "windowId", json_at(reply->result, "windowId"), "bounds",
                       "windowState", hidden ? "minimized" : "normal"),
             NULL, 0);
    if (!hidden) {
        apply_size(self);
        appearance_start_screencast(self);
    }
}

static void apply_visibility(tab *self) {
    tab_call(self, "Browser.getWindowForTarget", NULL, on_window_found, 0);
}

void appearance_start(tab *self) {
    apply_size(self);
    apply_color_scheme(self);
    set_focus(self, true);
    if (self->conditions.hidden) {
        apply_visibility(self);
    }
}

void appearance_adjust(tab *self, const subject_conditions *conditions) {
    subject_conditions before = self->conditions;
    self->conditions = *conditions;
    if (before.viewport.w != conditions->viewport.w ||
        before.viewport.h != conditions->viewport.h || before.scale != conditions->scale) {
        apply_size(self);
    }
    if (before.theme != conditions->theme) {
        apply_color_scheme(self);
        if (self->script && self->world[0]) {
            appearance_apply_theme(self);
        }
    }
    if (before.hidden != conditions->hidden) {
        quiet_disturb(self);
        apply_visibility(self);
    }
}

// ---- The picture

// Once one rectangle has been animating for a second, Chromium takes it for a video, and leaves out
// each frame in which anything else changed: a GIF would set the rate of the spinner beside it. No
// setting turns that off, but a new screencast has to watch for a second again.
static void renew_screencast(tab *self) {
    ll_time now = ll_wall_now();
    if (now - self->screencast.last_picture_at > ANIMATION_GAP) {
        self->screencast.animating_since = now;
    }
    self->screencast.last_picture_at = now;
    if (now - self->screencast.animating_since > LONGEST_SCREENCAST && !self->conditions.hidden) {
        self->screencast.animating_since = now;
        tab_call(self, "Page.stopScreencast", NULL, NULL, 0);
        appearance_start_screencast(self);
    }
}

// Sixty of these a second would cost more to parse as JSON than to decode, so the picture is cut
// out of the message first.
bool appearance_take_picture(tab *self, char *message, size_t length) {
    static const char start[] = "{\"method\":\"Page.screencastFrame\"";
    static const char key[] = "\"data\":\"";
    char *data = starts_with(message, start) ? strstr(message, key) : NULL;
    char *end = data ? strchr(data += strlen(key), '"') : NULL;
    if (!end) {
        return false;
    }
    strbuf jpeg = {0};
    base64_decode(&jpeg, data, (size_t)(end - data));
    memmove(data, end, length + 1 - (size_t)(end - message));
    json_t *rest = json_loads(message, 0, NULL);
    tab_call(self, "Page.screencastFrameAck",
             json_pack("{sO*}", "sessionId", json_at(rest, "params.sessionId")), NULL, 0);
    // Several are encoded at once, so one may overtake another. The date can also be set back.
    double timestamp = json_number_at(rest, "params.metadata.timestamp");
    double behind = self->screencast.newest_timestamp - timestamp;
    bool is_overtaken = behind > 0 && behind < 1;
    // Until the navigation is done, it is of the blank page that the browser starts with.
    if (self->stage > STAGE_NAVIGATING && !is_overtaken) {
        self->screencast.newest_timestamp = timestamp;
        strbuf_free(&self->newest_jpeg);
        self->newest_jpeg = jpeg;
    } else {
        strbuf_free(&jpeg);
    }
    json_decref(rest);
    renew_screencast(self);
    frames_note_picture(self);
    return true;
}

static void show(tab_picture *picture, bitmap *decoded) {
    if (decoded) {
        bitmap_release(picture->decoded);
        picture->decoded = decoded;
    }
}

// The last picture of each period, so that a page that comes to rest is shown as it stays.
static void keep_screenshot(tab *self) {
    strbuf *jpeg = &self->screenshot.jpeg;
    if (jpeg->length > 0 && tab_now(self) >= self->screenshot.due_at) {
        ll_record_add_screenshot(self->record, self->screenshot.taken_at, jpeg->data, jpeg->length);
        self->screenshot.due_at = tab_now(self) + SCREENSHOT_PERIOD;
        strbuf_truncate(jpeg, 0);
    }
}

// A window shows every picture, and is spared the decoding. Other runs look at only a few.
void appearance_tick(tab *self) {
    strbuf *jpeg = &self->newest_jpeg;
    keep_screenshot(self);
    if (jpeg->length == 0 || !self->time_runs) {
        return;
    }
    strbuf_truncate(&self->screenshot.jpeg, 0);
    strbuf_join(&self->screenshot.jpeg, jpeg);
    self->screenshot.taken_at = tab_now(self);
    bitmap *decoded = self->setup.in_window ? jpeg_decode(jpeg->data, jpeg->length, 0) : NULL;
    pthread_mutex_lock(&self->lock);
    tab_picture *picture = &self->shared.picture;
    show(picture, decoded);
    if (!self->setup.in_window) {
        strbuf spare = picture->jpeg;
        picture->jpeg = *jpeg;
        *jpeg = spare;
    }
    picture->scale = self->conditions.scale;
    pthread_mutex_unlock(&self->lock);
    strbuf_truncate(jpeg, 0);
}

bitmap *appearance_picture(tab *self, float *scale) {
    pthread_mutex_lock(&self->lock);
    tab_picture *picture = &self->shared.picture;
    strbuf jpeg = picture->jpeg;
    picture->jpeg = (strbuf){0};
    pthread_mutex_unlock(&self->lock);
    bitmap *decoded = jpeg.length ? jpeg_decode(jpeg.data, jpeg.length, 0) : NULL;
    strbuf_free(&jpeg);

    pthread_mutex_lock(&self->lock);
    show(picture, decoded);
    bitmap *shown = bitmap_retain(picture->decoded);
    *scale = picture->scale;
    pthread_mutex_unlock(&self->lock);
    return shown;
}
