#pragma once

#include "render/syntax/lexer.h"
