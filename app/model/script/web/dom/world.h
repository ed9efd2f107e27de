#include "app/model/script/web/dom/bindings.h"
