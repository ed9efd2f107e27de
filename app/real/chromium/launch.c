#include "app/real/chromium/launch.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "app/real/chromium/site.h"
#include "loop/memory.h"
#include "loop/time.h"

#define SETTING "LOOPLAB_CHROMIUM"

static const char *const programs[] = {
    "chromium",       "chromium-browser",      "google-chrome", "google-chrome-stable",
    "microsoft-edge", "microsoft-edge-stable",
};
static const char *const mac_applications[] = {"Chromium", "Google Chrome", "Microsoft Edge"};

static const char *const flags[] = {
    "--headless",
    "--remote-debugging-pipe",
    // It asks nothing of the network or the user by itself.
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-breakpad",
    "--no-first-run",
    "--no-default-browser-check",
    "--password-store=basic",
    "--use-mock-keychain",
    // Nothing but the page competes for the processor.
    "--disable-extensions",
    "--disable-default-apps",
    "--disable-component-extensions-with-background-pages",
    ("--disable-features=BackForwardCache,Translate,MediaRouter,OptimizationHints,"
     "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,"
     "SpareRendererForSitePerProcess,NetworkTimeServiceQuerying,AutofillServerCommunication"),
    // The page waits for the trace to start, and a process for that would take longer.
    "--enable-features=TracingServiceInProcess",
    // A freeze is what we came for.
    "--disable-hang-monitor",
    // Or else a click before the page's first frame would be dropped.
    "--allow-pre-commit-input",
    // Without a window it would tell the page that there is no mouse.
    ("--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,"
     "availablePointerTypes=4"),
    "--force-color-profile=srgb",
    ("--host-resolver-rules=MAP *" SITE_DOMAIN " 127.0.0.1"),
};

static char *find_application(const char *home, const char *name) {
    char *path = ll_format("%s/Applications/%s.app/Contents/MacOS/%s", home, name, name);
    char *found = process_find(path);
    free(path);
    return found;
}

static char *find_browser(char **error) {
    const char *chosen = getenv(SETTING);
    char *path = NULL;
    if (chosen && *chosen) {
        path = process_find(chosen);
        if (!path) {
            *error = ll_format(SETTING " is \"%s\", which is not a program", chosen);
        }
        return path;
    }
    for (size_t i = 0; i < LL_COUNT(programs) && !path; i++) {
        path = process_find(programs[i]);
    }
    for (size_t i = 0; i < LL_COUNT(mac_applications) && !path; i++) {
        path = find_application("", mac_applications[i]);
        if (!path && getenv("HOME")) {
            path = find_application(getenv("HOME"), mac_applications[i]);
        }
    }
    if (!path) {
        *error = ll_strdup("the real engine needs Chromium, Chrome or Edge, and none was found. "
                           "Install one (apt install chromium; brew install --cask google-chrome), "
                           "or set " SETTING " to its path");
    }
    return path;
}

static char *log_path(const process *browser) {
    return ll_format("%s/log", process_folder(browser));
}

static char *start(process *browser, const char *path, const message_pipe *pipe) {
    const char *folder = process_folder(browser);
    char *profile = ll_format("--user-data-dir=%s/profile", folder);
    const char *arguments[LL_COUNT(flags) + 5] = {path, profile};
    memcpy(arguments + 2, flags, sizeof flags);
    size_t count = 2 + LL_COUNT(flags);
    if (geteuid() == 0) {
        arguments[count++] = "--no-sandbox"; // it refuses to start as root with one
    }
    arguments[count] = "about:blank";

    // Its sockets and crash reports would else be left outside the profile.
    char *temporary = ll_format("TMPDIR=%s", folder);
    char *reports = ll_format("BREAKPAD_DUMP_LOCATION=%s", folder);
    char *log_file = log_path(browser);
    int log = open(log_file, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    process_command command = {arguments,
                               (const char *[]){temporary, reports, NULL},
                               {-1, -1, log, pipe->child_input, pipe->child_output}};
    char *error = process_start(browser, &command);
    close(log);
    free(log_file);
    free(reports);
    free(temporary);
    free(profile);
    return error;
}

process *launch_browser(message_pipe *pipe, char **error) {
    char *path = find_browser(error);
    process *browser = path ? process_create(error) : NULL;
    if (browser && (*error = start(browser, path, pipe))) {
        process_destroy(browser, true);
        browser = NULL;
    }
    message_pipe_close_child_ends(pipe);
    free(path);
    return browser;
}

// Chromium logs harmless errors all the time, so of its own lines only a fatal one counts. Others
// come from the loader or a wrapper script.
static void read_last_words(const process *browser, char *words, size_t size) {
    char *path = log_path(browser);
    FILE *log = fopen(path, "r");
    char line[400];
    while (log && fgets(line, sizeof line, log)) {
        const char *text = line[0] == '[' ? strstr(line, "] ") : NULL;
        if (text && (strstr(line, ":FATAL:") || strstr(text, "sandbox"))) {
            snprintf(words, size, ": %.*s", (int)strcspn(text + 2, "\n"), text + 2);
            break;
        }
        if (!text && line[0] != '\n') {
            snprintf(words, size, ": %.*s", (int)strcspn(line, "\n"), line);
        }
    }
    if (log) {
        fclose(log);
    }
    free(path);
}

char *launch_explain_end(process *browser) {
    // Its pipe closes a moment before its end can be seen.
    int status = 0;
    for (int tries = 0; !process_has_ended(browser, &status); tries++) {
        if (tries == 50) {
            return ll_strdup("the browser closed its pipe");
        }
        nanosleep(&(struct timespec){0, 2 * LL_MS}, NULL);
    }
    if (status == 128 + SIGKILL) {
        return ll_strdup("the browser was killed");
    }
    char words[300] = "";
    read_last_words(browser, words, sizeof words);
    return ll_format("the browser ended with status %d%s", status, words);
}
