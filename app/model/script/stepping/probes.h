#pragma once

#include "app/model/script/rewrite/probes.h"
