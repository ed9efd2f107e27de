// The classes URL, URLSearchParams and Location.
#pragma once

#include "app/model/script/bind/bind.h"
#include "app/model/script/url/url.h"

extern const bind_class url_class;
extern const bind_class search_params_class;
// A `location`: a URL that cannot be changed.
extern const bind_class location_class;
JSValueConst url_new_location(scope *s, const char *address);
// False, with the scope failed, if it is no URL. Otherwise `result` is to be freed.
bool url_resolve(scope *s, JSValueConst address, const char *base, url *result);
