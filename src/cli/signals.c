#include "cli/signals.h"

#include "base/clock.h"
#include "cli/commands.h"
#include "cli/terminal.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/uio.h>
#include <unistd.h>

/* `timeout`, and launchers that signal a process and its group, deliver one request twice. */
static const double echo_seconds = 0.2;

static atomic_int first_signal;
static _Atomic double first_signal_time;
static atomic_bool pipe_closed;
static const OrrResults *_Atomic unfinished;
static char scenario[sizeof(((OrrError *)0)->file)];
static bool on_terminal;
static atomic_flag ending = ATOMIC_FLAG_INIT;

static _Thread_local const OrrContext *running;

/* A handler cannot run on the stack that has overflowed. */
static _Thread_local char signal_stack[128 * 1024];

/* In place of the progress bar. */
static void say(const char *message) {
    static const char erase[] = "\r\033[K";
    int saved = errno;
    struct iovec parts[] = {{(char *)erase, on_terminal ? strlen(erase) : 0},
                            {(char *)message, strlen(message)}};
    if (writev(STDERR_FILENO, parts, 2) < 0) errno = saved;
}

static _Noreturn void end_process(const char *message, int status) {
    /* Of several threads that crash together, one speaks. */
    while (atomic_flag_test_and_set(&ending)) pause();
    const OrrResults *results = unfinished;
    if (results) orr_results_abandon(results);
    say(message);
    _exit(status);
}

static void on_interruption(int number) {
    if (number == SIGPIPE) pipe_closed = true;
    double now = wall_seconds();
    double first = 0;
    if (atomic_compare_exchange_strong(&first_signal_time, &first, now)) {
        if (on_terminal && number == SIGINT) say("Stopping; Ctrl-C again quits without results ");
        first_signal = number;
    } else if ((number == SIGINT || number == SIGTERM) && now - first > echo_seconds) {
        end_process("orrery: interrupted again; quitting without results\n",
                    STATUS_SIGNAL + number);
    }
}

static void install(int number, void (*handler)(int), int flags) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = flags};
    sigfillset(&action.sa_mask);
    sigaction(number, &action, NULL);
}

void catch_interruptions(void) {
    install(SIGINT, on_interruption, SA_RESTART);
    install(SIGTERM, on_interruption, SA_RESTART);
    install(SIGPIPE, on_interruption, SA_RESTART);

    /* Under nohup, a hang-up is to be ignored. */
    struct sigaction hang_up;
    sigaction(SIGHUP, NULL, &hang_up);
    if (hang_up.sa_handler != SIG_IGN) install(SIGHUP, on_interruption, SA_RESTART);
}

int interruption(void) { return first_signal; }

bool is_interrupted(void *user) {
    (void)user;
    return interruption();
}

bool output_was_closed(void) { return pipe_closed; }

/* It only formats into its own buffers, which takes no lock and no memory from the heap. */
static _Noreturn void report_crash(const char *what, const char *advice) {
    char name[256];
    char message[1536];
    const OrrContext *sim = running;
    if (sim) {
        snprintf(message, sizeof message, "%s: %s crashed at %.12g s: %s; %s\n", scenario,
                 orr_component_name(sim, name, sizeof name), orr_to_seconds(sim, orr_now(sim)),
                 what, advice);
    } else {
        snprintf(message, sizeof message,
                 "%s: crashed outside any event: %s; if the scenario has C files, look at their "
                 "`prepare` and `lookahead` functions, and for writes out of bounds\n",
                 scenario, what);
    }
    end_process(message, STATUS_FAILED);
}

static void on_crash(int number) {
    const char *what = "an illegal instruction or a trap";
    if (number == SIGSEGV) what = "a bad memory access or a stack overflow (SIGSEGV)";
    if (number == SIGBUS) what = "a bad memory access (SIGBUS)";
    if (number == SIGFPE) what = "an arithmetic error, such as a division by zero (SIGFPE)";
    if (number == SIGABRT) what = "abort was called, or an assertion failed (SIGABRT)";
    report_crash(what, "to find the line, run it in a debugger with --sync sequential");
}

static void on_exit_call(void) {
    if (running) report_crash("it called exit", "end a run with orr_stop or orr_fail");
}

static void provide_signal_stack(void) {
    stack_t stack;
    if (sigaltstack(NULL, &stack) != 0 || !(stack.ss_flags & SS_DISABLE)) return;
    sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL);
}

void catch_crashes(const char *scenario_path) {
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGABRT, SIGILL, SIGTRAP};
    on_terminal = is_terminal(stderr);
    snprintf(scenario, sizeof scenario, "%s", scenario_path);
    provide_signal_stack();
    for (size_t i = 0; i < sizeof crashes / sizeof crashes[0]; i++) {
        install(crashes[i], on_crash, SA_ONSTACK);
    }

    /* Each thread that calls exit uses up one entry, and with none left would end the process. */
    for (int i = 0; i <= ORR_MAX_WORKERS; i++) atexit(on_exit_call);
}

void watch_thread(void *user, const OrrContext *sim) {
    (void)user;
    static _Thread_local bool has_stack;
    if (!has_stack) provide_signal_stack();
    has_stack = true;
    running = sim;
}

void guard_results(const OrrResults *results) { unfinished = results; }
