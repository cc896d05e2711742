/* Each batch has a slot for the state at its end, which is nothing until it is passed on. */
#include "run/handover.h"

#include "base/threads.h"
#include "scalar/accumulate.h"

struct handover_track {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool is_abandoned;
    struct state *states;
};

static void receive(struct handover *handover, struct state *before)
{
    const struct handover_leg *leg = (struct handover_leg *)handover;
    struct handover_track *track = leg->track;
    *before = (struct state){0};
    pthread_mutex_lock(&track->lock);
    for (int round = 0;
         !leg->is_first && !(*before = track->states[leg->batch - 1]).d && !track->is_abandoned;
         round++)
        threads_await(&track->changed, &track->lock, round);
    pthread_mutex_unlock(&track->lock);
}

static void pass(struct handover *handover, const struct state *after)
{
    const struct handover_leg *leg = (struct handover_leg *)handover;
    pthread_mutex_lock(&leg->track->lock);
    leg->track->states[leg->batch] = *after;
    pthread_cond_broadcast(&leg->track->changed);
    pthread_mutex_unlock(&leg->track->lock);
}

struct handover_track *handover_open(struct arena *arena, int64_t batches, struct error *err)
{
    struct handover_track *track = arena_alloc(arena, 1, sizeof *track, err);
    struct state *states = track ? arena_alloc(arena, (size_t)batches, sizeof *states, err) : NULL;
    if (!states)
        return NULL;
    *track =
        (struct handover_track){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, false, states};
    return track;
}

struct handover_leg handover_leg(struct handover_track *track, int64_t batch, bool is_first)
{
    return (struct handover_leg){{receive, pass}, track, batch, is_first};
}

void handover_abandon(struct handover_track *track)
{
    pthread_mutex_lock(&track->lock);
    track->is_abandoned = true;
    pthread_cond_broadcast(&track->changed);
    pthread_mutex_unlock(&track->lock);
}
