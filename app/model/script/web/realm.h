#pragma once

#include "app/model/script/web/realm/realm.h"
