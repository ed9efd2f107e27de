// Node 24 as the content of a page. docs/node.md says what is modelled.
#pragma once

#include "app/model/page/content.h"

// Its `config` is a checked script_source.
extern const page_content node_content;
