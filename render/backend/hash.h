#pragma once

#include "render/draw/hash.h"
