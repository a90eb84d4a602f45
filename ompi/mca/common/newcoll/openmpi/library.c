#include "ompi/mca/common/newcoll/openmpi/library.h"

#include "ompi/mca/common/newcoll/newcoll.h"

bool newcoll_fits_library(void)
{
    static bool said;
    const char *rank = getenv("PMIX_RANK");
    mismatch_t mismatch = library_mismatch();

    if (!mismatch.text[0])
        return true;
    if (!said && (!rank || strcmp(rank, "0") == 0))
        newcoll_say("%s, so it stays off; rebuild it for this one", mismatch.text);
    said = true;
    return false;
}
