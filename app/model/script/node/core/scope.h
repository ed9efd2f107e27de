#pragma once

#include "app/model/script/bind/bind.h"

typedef struct node node;
