#include "app/model/script/url/url.h"
