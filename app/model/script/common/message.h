// The form of a message, which clone_write.c makes and clone_read.c reads.
//
// Its bytes are values, each a tag and what follows it, in this machine's own layout. Objects are
// numbered as they are first met, the transferred ones before all others.
#pragma once

#include "app/model/script/common/clone.h"

typedef enum {
    TAG_PLAIN,  // a JSValue that holds no reference
    TAG_INDEX,  // a number, which is the key of an element
    TAG_STRING, // a length and UTF-8
    TAG_BIGINT, // a string
    TAG_KNOWN,  // the number of an object
    TAG_OBJECT, // keys and values, up to TAG_END
    TAG_ARRAY,  // a length; then the same
    TAG_MAP,    // keys and values, up to TAG_END
    TAG_SET,    // values, up to TAG_END
    TAG_ERROR,  // the builtin that is its constructor; then keys and values, up to TAG_END
    TAG_BOXED,  // a value
    TAG_DATE,   // a value
    TAG_REGEXP, // its source and flags
    TAG_BUFFER, // a length and bytes
    TAG_SHARED, // the number of a parcel, and a length
    TAG_VIEW,   // its JSTypedArrayEnum, or -1; its buffer; an offset and a length
    TAG_PARCEL, // the number of a parcel
    TAG_END,
} message_tag;

// What travels beside the bytes.
typedef struct {
    const clone_hooks *hooks; // NULL for shared memory
    void *content;            // NULL once it is unpacked
} message_parcel;

struct message {
    message *next;
    char *bytes; // NULL if all of the message is `plain`
    size_t length, capacity;
    JSValue plain; // which holds no reference
    message_parcel *parcels;
    size_t parcel_count, parcel_capacity;
    uint32_t transferred; // objects, which are written after the value
    bool has_objects;
    size_t transfers_at;
    int64_t weight; // counted against the limit on memory
    _Atomic int64_t *memory;
};
