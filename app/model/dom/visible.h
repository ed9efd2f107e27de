// What can be seen of an element, for IntersectionObserver.
#pragma once

#include "app/model/dom/document.h"

// In the viewport: the padding box of an element that cuts off its content. False for any other.
bool dom_clip_rect(const dom_node *element, rect *clip);
// The next element outwards that can cut it off, which its position decides; NULL at the top.
dom_node *dom_container_of(const dom_node *element);
