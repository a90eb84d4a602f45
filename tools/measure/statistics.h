/* Summaries of noisy timings: the only ones that the commands and the benchmarks use. */
#ifndef NEWCOLL_TOOLS_MEASURE_STATISTICS_H
#define NEWCOLL_TOOLS_MEASURE_STATISTICS_H

#include <math.h>
#include <stddef.h>

/* Standard deviations that span 95% of a normal distribution. */
#define NORMAL_95 1.96

/* The two sides of a comparison: what is being judged, and what it is set against. */
enum { SUBJECT, PEER, MOST_SIDES };

/* One time for each side. */
typedef struct {
    double of[MOST_SIDES];
} times_t;

typedef struct {
    double medians[MOST_SIDES];
    /* The median of the peer's time over the subject's, and its 95% confidence interval. */
    double speedup, low, high;
} comparison_t;

/* Of `count` rounds, in each of which both sides were timed. It takes two for an interval. */
comparison_t compare_rounds(const times_t *rounds, size_t count);

/* Leaves the values sorted. */
double median(double *values, size_t count);

/* Of the mean of `count` values, from their sum and the sum of their squares. */
static inline double standard_error(double sum, double squares, int count)
{
    return sqrt(fmax(0, squares - sum * sum / count) / (count - 1) / count);
}

/* A running geometric mean; zeroed, it is empty. */
typedef struct {
    double logarithms;
    int count;
} mean_t;

static inline void mean_add(mean_t *mean, double value)
{
    mean->logarithms += log(value);
    mean->count++;
}

static inline double mean_value(const mean_t *mean)
{
    return exp(mean->logarithms / mean->count);
}

#endif
