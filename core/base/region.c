#include "core/base/region.h"

#include <stdlib.h>

#include "core/base/memory.h"
#include "core/base/numbers.h"

void *region_grow(region_t *region, size_t bytes)
{
    size_t wanted = max_size(max_size(bytes, 64), region->bytes + region->bytes / 2);
    void *data = memory_realloc(region->data, wanted);

    if (data)
        *region = (region_t){data, wanted};
    return data;
}

void region_free(region_t *region)
{
    free(region->data);
    *region = (region_t){0};
}
