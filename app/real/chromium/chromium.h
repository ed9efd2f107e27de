// Real Chromium as a subject. Chrome and Edge serve as well.
#pragma once

#include "app/base/subject.h"

// `name` is an .html file, a bare script ("-" is standard input), an http: or https: address, or
// NULL for a page like the built-in demo. It returns before the browser is up.
subject_opener chromium_open;
