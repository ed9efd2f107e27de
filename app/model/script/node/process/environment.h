#pragma once

#include "app/model/script/bind/bind.h"

// A new process.env.
JSValueConst process_environment(scope *s);
