/* The stepping order: when each step of a plan may start. The executor, the lowering, the checker
 * and the simulator all follow it.
 *
 * Steps start in list order. A copy or a reduce ends as it starts, and a message stays in flight
 * for a time. A step waits while its bytes conflict with those of a message in flight, and a
 * message also waits while the window is full in its direction.
 *
 * A window and a stepper borrow the steps that they name. One thread uses each at a time.
 */
#ifndef NEWCOLL_PLAN_STEPPING_H
#define NEWCOLL_PLAN_STEPPING_H

#include "core/plan/plan.h"

enum { WINDOW = 16, PACED_WINDOW = 4, MOST_IN_FLIGHT = 2 * WINDOW };

typedef enum { WAY_IN, WAY_OUT } way_t;

/* Of a message. */
static inline way_t step_way(const step_t *step)
{
    return step_is_outgoing(step) ? WAY_OUT : WAY_IN;
}

/* Whether `step` must wait for `flying`, a message that started earlier. */
static inline bool step_conflicts(const step_t *step, const step_t *flying)
{
    if (step_is_outgoing(flying))
        return !step_is_outgoing(step) && ranges_meet(step->range, flying->range);
    if (step_is_outgoing(step))
        return ranges_meet(step->range, flying->range) ||
               (step->range.bytes == 0 && step_is_await(flying));
    return ranges_meet(step->range, flying->range) || ranges_meet(step->range, flying->source) ||
           ranges_meet(step->source, flying->range) || ranges_meet(step->right, flying->range);
}

/* The messages in flight. */
typedef struct {
    int width[2], used[2]; /* for each way */
    int count;
    const step_t *steps[MOST_IN_FLIGHT]; /* the first `count`, as they started */
} window_t;

static inline void window_clear(window_t *window)
{
    window->count = window->used[WAY_IN] = window->used[WAY_OUT] = 0;
}

/* One send and one receive, with which every plan must be able to finish. */
static inline void window_open_narrowest(window_t *window)
{
    window->width[WAY_IN] = window->width[WAY_OUT] = 1;
    window_clear(window);
}

/* How many messages of a plan may be in flight one way. */
static inline int plan_window(const plan_t *plan, way_t way)
{
    int most = way == WAY_OUT && plan->paced ? PACED_WINDOW : WINDOW;

    return plan->window ? min_int(plan->window, most) : most;
}

static inline void window_open(window_t *window, const plan_t *plan)
{
    window->width[WAY_IN] = plan_window(plan, WAY_IN);
    window->width[WAY_OUT] = plan_window(plan, WAY_OUT);
    window_clear(window);
}

static inline bool window_has_room(const window_t *window, way_t way)
{
    return window->used[way] < window->width[way];
}

/* Whether a step may start, once all those before it in the list have. */
static inline bool window_admits(const window_t *window, const step_t *step)
{
    if (!step_is_local(step) && !window_has_room(window, step_way(step)))
        return false;
    for (int i = 0; i < window->count; i++)
        if (step_conflicts(step, window->steps[i]))
            return false;
    return true;
}

static inline void window_add(window_t *window, const step_t *step)
{
    window->steps[window->count++] = step;
    window->used[step_way(step)]++;
}

/* The later messages each move up one place. */
static inline void window_remove(window_t *window, int place)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): `place` is under `count` */
    window->used[step_way(window->steps[place])]--;
    for (window->count--; place < window->count; place++)
        window->steps[place] = window->steps[place + 1];
}

/* A walk through a plan, with the window that the plan asks for. Whoever walks adds each message
 * that it starts to the window, and removes it when it has ended.
 *
 * A transport may need several messages for one share, and more than the window holds. They then
 * keep the window full until the last has started. A plan counts a share as one send, so the steps
 * after it that are not sends go on meanwhile. */
typedef struct {
    const step_t *next, *end;
    const step_t *sharing; /* a share that has not yet started for all its readers */
    int served;            /* how many of them it has started for */
    window_t window;
} stepper_t;

static inline void stepper_open(stepper_t *stepper, const plan_t *plan)
{
    stepper->next = plan->steps;
    stepper->end = plan->count ? plan->steps + plan->count : plan->steps;
    stepper->served = 0;
    stepper->sharing = NULL;
    window_open(&stepper->window, plan);
}

/* The step to start now, or NULL if there is none before a message ends. A share comes again until
 * stepper_serve has counted all its readers: start it for those from number `served` on. */
static inline const step_t *stepper_take(stepper_t *stepper)
{
    if (stepper->sharing && window_has_room(&stepper->window, WAY_OUT))
        return stepper->sharing;
    if (stepper->next == stepper->end || !window_admits(&stepper->window, stepper->next))
        return NULL;
    if (stepper->next->kind == STEP_SHARE) {
        stepper->sharing = stepper->next;
        stepper->served = 0;
    }
    return stepper->next++;
}

static inline void stepper_serve(stepper_t *stepper, int readers)
{
    stepper->served += readers;
    if (stepper->served == stepper->sharing->readers)
        stepper->sharing = NULL;
}

#endif
