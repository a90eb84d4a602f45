#include "ompi/mca/common/newcoll/runtime/counters.h"

counters_t counters;

static size_t algorithm_index(const served_t *served)
{
    size_t index = served->algorithm ? 0 : NO_ALGORITHM;

    while (index < NO_ALGORITHM && choosable_for(served->kind, index) != served->algorithm)
        index++;
    return index;
}

void count_call(const served_t *served)
{
    int doublings = ceil_log2(divide_up(served->bytes, SMALLEST_CLASS_BYTES));
    size_t size_class = min_size(divide_up((size_t)doublings, SIZE_CLASS_BITS), SIZE_CLASSES - 1);
    tally_t *tally =
        &counters.calls[served->kind][served->form][algorithm_index(served)][size_class];

    tally->calls++;
    tally->bytes += served->bytes;
    tally->nanoseconds += clock_nanoseconds() - served->began;
    tally->transports |= served->transports;
}
