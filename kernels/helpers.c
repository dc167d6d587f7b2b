// Shrinking a frame on several cores, for a GPU. One core reads a large frame more slowly than a GPU does all the rest.
// The caller takes bands of rows too, so it never waits for a helper to wake. Helpers sleep, and never spin.

#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>

#define BANDS 8

static struct {
    pthread_mutex_t in_use;
    sem_t wanted;
    int helpers;
    Shrinking shrinking;
    uchar *small;
    atomic_int taken, done;  // bands
} crew = {.in_use = PTHREAD_MUTEX_INITIALIZER, .taken = BANDS};

EXPORTED static void take_bands(void) {
    for (int band; (band = atomic_fetch_add(&crew.taken, 1)) < BANDS; atomic_fetch_add(&crew.done, 1)) {
        const Shrinking s = crew.shrinking;
        shrink_rows(s, crew.small, s.height * band / BANDS, s.height * (band + 1) / BANDS);
    }
}

static void *help(void *unused) {
    for (;;)
        if (sem_wait(&crew.wanted) == 0) take_bands();
    return unused;
}

void run_shrink(const Shrinking *shrinking, uchar *small, int helpers) {
    pthread_mutex_lock(&crew.in_use);
    if (helpers && !crew.helpers) sem_init(&crew.wanted, 0, 0);
    for (pthread_t thread; crew.helpers < helpers && pthread_create(&thread, NULL, help, NULL) == 0;) crew.helpers++;
    crew.shrinking = *shrinking, crew.small = small, crew.done = 0;
    crew.taken = 0;
    for (int n = 0; n < smaller(helpers, crew.helpers); n++) sem_post(&crew.wanted);
    take_bands();
    while (crew.done < BANDS) sched_yield();
    pad_rows(*shrinking, small);
    pthread_mutex_unlock(&crew.in_use);
}
