/* The names of the MCA parameters that a job has set. Open MPI keeps no list of those that nobody
 * has registered, so this reads the same sources again.
 */
#ifndef NEWCOLL_ENGINE_OPENMPI_PARAMETER_NAMES_H
#define NEWCOLL_ENGINE_OPENMPI_PARAMETER_NAMES_H

/* Those that begin with `prefix` in any letter case, from the environment and the parameter files,
 * each once. The caller frees them with opal_argv_free. NULL if there are none. */
char **parameter_names_given(const char *prefix);

/* That of a registered one, below mca_base_var_get_count; empty if it has gone again. */
const char *parameter_name_at(int index);

#endif
