#pragma once

#include "app/model/script/bind/names.h"
