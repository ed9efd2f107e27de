// A thread is taken out of its work as Go preempts a goroutine: a signal's handler looks where it
// was, and changes its registers so that it calls a function once the handler has returned.
#include "app/model/page/abandon.h"

#include <assert.h>
#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <sys/ucontext.h>
#include <time.h>

#ifdef __APPLE__
#include <mach/mach.h>
#endif

// TSan holds most signals back until the thread next calls libc, which a stuck one never does.
#ifdef __SANITIZE_THREAD__
enum { ABANDON_SIGNAL = SIGTRAP };
#else
enum { ABANDON_SIGNAL = SIGURG };
#endif

static _Thread_local const abandonable *volatile current;
static _Thread_local volatile sig_atomic_t forbidden;
static _Thread_local sigjmp_buf *way_out;

void abandon_forbid(void) {
    forbidden++;
}

void abandon_allow(void) {
    assert(forbidden > 0);
    forbidden--;
}

static bool can_abandon(void) {
    return current && !forbidden &&
           (!current->can_abandon || current->can_abandon(current->context));
}

static _Noreturn void leave_work(void) {
    const abandonable *task = current;
    current = NULL;
    task->end(task->context);
    siglongjmp(*way_out, 1);
}

void abandon_here(void) {
    if (can_abandon()) {
        leave_work();
    }
}

// ---- The interrupted thread's registers

#if defined(__APPLE__) && defined(__x86_64__)
#define PROGRAM_COUNTER(machine) (machine)->__ss.__rip
#define STACK_POINTER(machine) (machine)->__ss.__rsp
#elif defined(__APPLE__) && defined(__aarch64__)
#define PROGRAM_COUNTER(machine) (machine)->__ss.__pc
#define STACK_POINTER(machine) (machine)->__ss.__sp
#define LINK_REGISTER(machine) (machine)->__ss.__lr
#elif defined(__linux__) && defined(__x86_64__)
#define PROGRAM_COUNTER(machine) (machine).gregs[REG_RIP]
#define STACK_POINTER(machine) (machine).gregs[REG_RSP]
#elif defined(__linux__) && defined(__aarch64__)
#define PROGRAM_COUNTER(machine) (machine).pc
#define STACK_POINTER(machine) (machine).sp
#define LINK_REGISTER(machine) (machine).regs[30]
#endif

#ifdef PROGRAM_COUNTER

// Below its stack pointer, a function may keep 128 bytes of its own.
enum { RED_ZONE = 128, STACK_ALIGNMENT = 16, MEMCMP_BYTES = 4096 };

// The linker defines these.
#ifdef __APPLE__
extern const char code_start[] __asm__("segment$start$__TEXT");
extern const char code_end[] __asm__("segment$end$__TEXT");
#else
extern const char code_start[] __asm__("__executable_start");
extern const char code_end[] __asm__("etext");
#endif

static bool is_in_program(uintptr_t address) {
    return address >= (uintptr_t)code_start && address < (uintptr_t)code_end;
}

// Of a function that has no frame.
static uintptr_t return_address(const ucontext_t *state) {
#ifdef LINK_REGISTER
    return (uintptr_t)LINK_REGISTER(state->uc_mcontext);
#else
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it is a register
    return *(const uintptr_t *)STACK_POINTER(state->uc_mcontext);
#endif
}

// A search among long strings is nearly always inside memcmp(), which takes no lock.
static bool holds_no_library_lock(const ucontext_t *state) {
    uintptr_t at = (uintptr_t)PROGRAM_COUNTER(state->uc_mcontext);
    bool is_comparing =
        at - (uintptr_t)memcmp < MEMCMP_BYTES && is_in_program(return_address(state));
    return is_in_program(at) || is_comparing;
}

static void on_signal(int number, siginfo_t *details, void *context) {
    (void)number;
    (void)details;
    ucontext_t *state = context;
    if (!holds_no_library_lock(state) || !can_abandon()) {
        return;
    }
    uintptr_t stack = (uintptr_t)STACK_POINTER(state->uc_mcontext) - RED_ZONE;
    stack -= stack % STACK_ALIGNMENT;
#ifndef LINK_REGISTER
    stack -= sizeof(uintptr_t); // as if a call had pushed its return address
#endif
    typedef __typeof__(STACK_POINTER(state->uc_mcontext)) word;
    STACK_POINTER(state->uc_mcontext) = (word)stack;
    PROGRAM_COUNTER(state->uc_mcontext) = (word)(uintptr_t)leave_work;
}

static void install_handler(void) {
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigaction(ABANDON_SIGNAL, &action, NULL);
}

void abandon_thread(pthread_t thread) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_handler);
    pthread_kill(thread, ABANDON_SIGNAL);
}

#else

// On other processors, only abandon_here() ends the work.
void abandon_thread(pthread_t thread) {
    (void)thread;
}

#endif

// The process may have been started with it blocked.
static void unblock_signal(void) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, ABANDON_SIGNAL);
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
}

bool abandonable_run(const abandonable *task) {
    assert(!current);
    unblock_signal();
    sigjmp_buf here;
    way_out = &here;
    if (sigsetjmp(here, 0) != 0) {
        way_out = NULL;
        return false;
    }
    current = task;
    task->work(task->context);
    current = NULL;
    way_out = NULL;
    return true;
}

ll_time thread_processor_time(pthread_t thread) {
#ifdef __APPLE__
    thread_basic_info_data_t info = {0};
    mach_msg_type_number_t count = THREAD_BASIC_INFO_COUNT;
    thread_info(pthread_mach_thread_np(thread), THREAD_BASIC_INFO, (thread_info_t)&info, &count);
    return (info.user_time.seconds + info.system_time.seconds) * LL_SECOND +
           (info.user_time.microseconds + info.system_time.microseconds) * LL_US;
#else
    clockid_t clock;
    struct timespec used = {0};
    if (pthread_getcpuclockid(thread, &clock) == 0) {
        clock_gettime(clock, &used);
    }
    return used.tv_sec * LL_SECOND + used.tv_nsec;
#endif
}
