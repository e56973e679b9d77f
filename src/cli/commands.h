/* The subcommands. Each takes the arguments from its own name on, and returns the exit status. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

enum {
    STATUS_DONE = 0,
    STATUS_FAILED = 1,    /* a requirement or a check fails, or the model does */
    STATUS_BAD_INPUT = 2, /* also: the machine could not run the study or keep its results */
    STATUS_SIGNAL = 128,  /* plus the number of the signal that interrupted the study */
};

int command_run(int argc, const char **argv);
int command_check(int argc, const char **argv);
int command_new(int argc, const char **argv);
int command_schema(int argc, const char **argv);
int command_view(int argc, const char **argv);
int command_trace(int argc, const char **argv);
int command_dis(int argc, const char **argv);
int command_components(int argc, const char **argv);
int command_rti(int argc, const char **argv);
int command_gateway(int argc, const char **argv);
int command_fom(int argc, const char **argv);
int command_federation_run(int argc, const char **argv);
int command_federation_manage(int argc, const char **argv);
int command_federation_restore(int argc, const char **argv);
int command_federation_order(int argc, const char **argv);
int command_federation(int argc, const char **argv);
int command_federation_record(int argc, const char **argv);
int command_federation_replay(int argc, const char **argv);

#endif
