// A program in the `node` on PATH, as a subject. docs/real-node.md says what is seen of it.
#pragma once

#include "app/base/subject.h"

subject_opener real_node_open;
