// The binding layer: all that the file of an API needs.
#pragma once

#include "app/model/script/bind/class.h"
#include "app/model/script/bind/idl.h"
#include "app/model/script/bind/unmodelled.h"
