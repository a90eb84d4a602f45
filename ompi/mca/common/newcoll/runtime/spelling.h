/* Open MPI ignores a parameter that nobody has registered, so a misspelt one would go unnoticed. */
#ifndef NEWCOLL_ENGINE_RUNTIME_SPELLING_H
#define NEWCOLL_ENGINE_RUNTIME_SPELLING_H

/* Warns once of each unknown name that begins with `prefix`, such as "coll_newcoll_", and counts
 * it. For one rank to call, after the component has registered its parameters. */
void spelling_check(const char *prefix);

#endif
