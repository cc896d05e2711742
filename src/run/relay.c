/* Each batch has a slot for the state at its end, which is nothing until it is passed on. */
#include "run/relay.h"

#include <pthread.h>

#include "scalar/accumulate.h"

struct relay_track {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool is_abandoned;
    struct state *states;
};

static void receive(struct relay *relay, struct state *before)
{
    const struct relay_leg *leg = (struct relay_leg *)relay;
    struct relay_track *track = leg->track;
    *before = (struct state){0};
    pthread_mutex_lock(&track->lock);
    while (!leg->is_first && !(*before = track->states[leg->batch - 1]).d && !track->is_abandoned)
        pthread_cond_wait(&track->changed, &track->lock);
    pthread_mutex_unlock(&track->lock);
}

static void pass(struct relay *relay, const struct state *after)
{
    const struct relay_leg *leg = (struct relay_leg *)relay;
    pthread_mutex_lock(&leg->track->lock);
    leg->track->states[leg->batch] = *after;
    pthread_cond_broadcast(&leg->track->changed);
    pthread_mutex_unlock(&leg->track->lock);
}

struct relay_track *relay_open(struct arena *arena, int64_t batches, struct error *err)
{
    struct relay_track *track = arena_alloc(arena, 1, sizeof *track, err);
    struct state *states = track ? arena_alloc(arena, (size_t)batches, sizeof *states, err) : NULL;
    if (!states)
        return NULL;
    *track =
        (struct relay_track){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, false, states};
    return track;
}

struct relay_leg relay_leg(struct relay_track *track, int64_t batch, bool is_first)
{
    return (struct relay_leg){{receive, pass}, track, batch, is_first};
}

void relay_abandon(struct relay_track *track)
{
    pthread_mutex_lock(&track->lock);
    track->is_abandoned = true;
    pthread_cond_broadcast(&track->changed);
    pthread_mutex_unlock(&track->lock);
}
