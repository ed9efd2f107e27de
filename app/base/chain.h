// A doubly linked list of structs with `previous` and `next`. Its owner keeps `first` and `last`,
// and unlike with <sys/queue.h> a zeroed owner is empty.
#pragma once

#define CHAIN_APPEND(owner, item)                                           \
    do {                                                                    \
        (item)->previous = (owner)->last;                                   \
        (item)->next = NULL;                                                \
        *((owner)->last ? &(owner)->last->next : &(owner)->first) = (item); \
        (owner)->last = (item);                                             \
    } while (0)

#define CHAIN_REMOVE(owner, item)                                                       \
    do {                                                                                \
        *((item)->previous ? &(item)->previous->next : &(owner)->first) = (item)->next; \
        *((item)->next ? &(item)->next->previous : &(owner)->last) = (item)->previous;  \
    } while (0)
