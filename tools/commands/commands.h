/* The subcommands of `newcoll`. Each gets its own name as argv[0] and returns the exit status. */
#ifndef NEWCOLL_TOOLS_COMMANDS_COMMANDS_H
#define NEWCOLL_TOOLS_COMMANDS_COMMANDS_H

int command_bench(int argc, char **argv);
int command_compare(int argc, char **argv);
int command_doctor(int argc, char **argv);
int command_env(int argc, char **argv);
int command_explain(int argc, char **argv);
int command_list(int argc, char **argv);
int command_report(int argc, char **argv);
int command_soak(int argc, char **argv);
int command_tune(int argc, char **argv);

#endif
