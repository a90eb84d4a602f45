#include "tools/measure/statistics.h"

#include "core/base/numbers.h"
#include "tools/util/errors.h"

#include <stdlib.h>

static int compare_doubles(const void *first, const void *second)
{
    double a = *(const double *)first, b = *(const double *)second;

    return (a > b) - (a < b);
}

double median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_doubles);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

/* The sign test: how many sorted values to drop at each end, so that the rest span the true median
 * with 95% confidence, whatever their distribution. */
static size_t median_doubt(size_t count)
{
    return (size_t)fmax(0, ((double)count - NORMAL_95 * sqrt((double)count) - 1) / 2);
}

/* Under six ratios, even the least and the largest miss the median more often than one time in
 * twenty. Then the interval also takes in Student's, for the mean of their logarithms. */
static void widen_for_few(comparison_t *comparison, const double *ratios, size_t count)
{
    static const double student_95[] = {[2] = 12.706, 4.303, 3.182, 2.776};
    double sum = 0, squares = 0;

    if (count < 2 || count >= COUNT_OF(student_95) || comparison->low <= 0)
        return;
    for (size_t i = 0; i < count; i++) {
        sum += log(ratios[i]);
        squares += log(ratios[i]) * log(ratios[i]);
    }

    double mean = sum / (double)count;
    double doubt = student_95[count] * standard_error(sum, squares, (int)count);

    comparison->low = fmin(comparison->low, exp(mean - doubt));
    comparison->high = fmax(comparison->high, exp(mean + doubt));
}

comparison_t compare_rounds(const times_t *rounds, size_t count)
{
    double *values = allocated(calloc(count, sizeof *values));
    comparison_t comparison;

    for (int side = 0; side < MOST_SIDES; side++) {
        for (size_t round = 0; round < count; round++)
            values[round] = rounds[round].of[side];
        comparison.medians[side] = median(values, count);
    }
    for (size_t round = 0; round < count; round++)
        values[round] = rounds[round].of[PEER] / rounds[round].of[SUBJECT];
    comparison.speedup = median(values, count);
    comparison.low = values[median_doubt(count)];
    comparison.high = values[count - 1 - median_doubt(count)];
    widen_for_few(&comparison, values, count);
    free(values);
    return comparison;
}
