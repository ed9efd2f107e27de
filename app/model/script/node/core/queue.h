#pragma once

#include "app/model/script/bind/queue.h"
