#include "app/window/window.h"
int window_run(const options *options, session_setup *setup) {
    (void)options;
    (void)setup;
    return 2;
}
