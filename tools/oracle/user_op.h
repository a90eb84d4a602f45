/* The two user's operations of arithmetic.h as MPI_Op, on datatypes whose layout is on record.
 * Any thread may call these.
 */
#ifndef NEWCOLL_TOOLS_ORACLE_USER_OP_H
#define NEWCOLL_TOOLS_ORACLE_USER_OP_H

#include "tools/oracle/arithmetic.h"

typedef struct layout_record {
    MPI_Datatype type; /* still names the layout once it has been freed */
    const typemap_t *map;
    MPI_Aint shift; /* of the type against the map: see typemap_make_absolute */
    struct layout_record *next;
} layout_record_t;

/* The caller frees it. A `large` one is from MPI_Op_create_c. */
MPI_Op user_op_create(formula_t formula, bool large);

/* A record stays where it is from one call to the other. */
void user_op_learn(layout_record_t *record);
void user_op_forget(const layout_record_t *record);

#endif
