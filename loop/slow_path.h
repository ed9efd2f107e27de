#pragma once

// For a function that most tasks pass by. Inlined, it would make its caller save registers for it
// on every call, which costs more than the rest of a short function.
#define LL_SLOW_PATH __attribute__((noinline))
