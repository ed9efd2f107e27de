// The files of assets/chromium, which the build turns into strings.
#pragma once

extern const char chromium_activity_js[], chromium_body_html[], chromium_console_js[],
    chromium_demo_js[], chromium_inspect_js[], chromium_observer_js[], chromium_pickers_js[],
    chromium_work_js[];

// The function by which they report, and the world in which observer.js and work.js run.
#define SCRIPTS_BINDING "looplabSend"
#define SCRIPTS_WORLD "looplab"
