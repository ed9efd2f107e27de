#pragma once

#include "app/model/script/web/apis.h"
