#include "tools/measure/rounds.h"

#include "tools/util/errors.h"

#include <stdlib.h>

times_t rounds_run_one(const rounds_t *rounds, size_t number)
{
    size_t sides = (size_t)rounds->sides;
    times_t times = {{0}};

    for (size_t turn = number; turn < number + sides; turn++)
        times.of[turn % sides] = rounds->take_turn(rounds->context, (int)(turn % sides));
    return times;
}

comparison_t rounds_run(const rounds_t *rounds)
{
    times_t *times = allocated(calloc(rounds->most_rounds, sizeof *times));
    size_t done = 0;

    for (bool goes_on = true; goes_on && done < rounds->most_rounds; done++) {
        times[done] = rounds_run_one(rounds, done);
        goes_on = !rounds->goes_on || rounds->goes_on(rounds->context, done + 1, times[done]);
    }

    comparison_t comparison = compare_rounds(times, done);

    free(times);
    return comparison;
}
