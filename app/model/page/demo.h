// The built-in page: three moving boxes, a button, a text field and a box to drag.
#pragma once

#include "app/model/page/content.h"

// Takes no config.
extern const page_content demo_content;
