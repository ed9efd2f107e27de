// The classes URL, URLSearchParams and Location.
#pragma once

#include "app/model/script/bind/bind.h"
#include "app/model/script/url/url.h"

extern const bind_class url_class;
extern const bind_class search_params_class;
// A `location`: a URL that cannot be changed.
extern const bind_class location_class;
JSValue url_new_location(engine *engine, const char *address);
