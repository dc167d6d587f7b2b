// Threads that share a frame set's work: whole cameras, or for a GPU the bands of one frame.
// Whoever waits for a job takes jobs too, so it never waits for a helper to wake. Helpers sleep, and never spin.

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#define MOST_HELPERS 6  // one for each camera but the last
#define BANDS 8

typedef struct Job {  // binarize/native.py keeps room for one
    void (*work)(const struct Job *);
    const void *plan;
    uchar *memory;
    const float *weights;
    int band;
    atomic_int is_due;
    struct Job *next;
} Job;

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t wanted;
    int helpers;
    Job *first;
} Crew;

#define NO_CREW {.lock = PTHREAD_MUTEX_INITIALIZER, .wanted = PTHREAD_COND_INITIALIZER}
static Crew crew = NO_CREW;

// With the lock held. Returns whether there was a job.
static bool do_one(void) {
    Job *job = crew.first;
    if (!job) return false;
    crew.first = job->next;
    pthread_mutex_unlock(&crew.lock);
    job->work(job);
    job->is_due = 0;
    pthread_mutex_lock(&crew.lock);
    return true;
}

static void *help(void *unused) {
    for (pthread_mutex_lock(&crew.lock);;)
        if (!do_one()) pthread_cond_wait(&crew.wanted, &crew.lock);
    return unused;
}

// A process that forks leaves its helpers behind.
static void forget_helpers(void) { crew = (Crew)NO_CREW; }

void hire(int helpers) {
#ifndef _WIN32
    static atomic_flag knows_of_forks = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&knows_of_forks)) pthread_atfork(NULL, NULL, forget_helpers);
#endif
    pthread_mutex_lock(&crew.lock);
    for (pthread_t thread; crew.helpers < smaller(helpers, MOST_HELPERS) && !pthread_create(&thread, NULL, help, NULL);)
        crew.helpers++;
    pthread_mutex_unlock(&crew.lock);
}

static void post(Job *job, bool wakes) {
    job->is_due = 1, job->next = NULL;
    pthread_mutex_lock(&crew.lock);
    Job **end = &crew.first;
    while (*end) end = &(*end)->next;
    *end = job;
    pthread_mutex_unlock(&crew.lock);
    if (wakes) pthread_cond_signal(&crew.wanted);
}

void finish(Job *job) {
    while (job->is_due) {
        pthread_mutex_lock(&crew.lock);
        const bool worked = do_one();
        pthread_mutex_unlock(&crew.lock);
        if (!worked) sched_yield();
    }
}

static void all_stages(const Job *job) { run_all_stages(job->plan, job->memory, job->weights); }

void begin_all_stages(Job *job, const Plan *plan, uchar *memory, const float *weights, int wakes) {
    finish(job);
    *job = (Job){all_stages, plan, memory, weights};
    post(job, wakes);
}

FOR_EACH_PROCESSOR static void shrink_band(const Job *job) {
    const Shrinking s = *(const Shrinking *)job->plan;
    shrink_rows(s, job->memory, s.height * job->band / BANDS, s.height * (job->band + 1) / BANDS);
}

// One core reads a large frame more slowly than a GPU does all the rest.
void run_shrink(const Shrinking *shrinking, uchar *small, int helpers) {
    Job jobs[BANDS];
    for (int band = 0; band < BANDS; band++) {
        jobs[band] = (Job){shrink_band, shrinking, small, NULL, band};
        post(jobs + band, band < helpers);
    }
    for (int band = 0; band < BANDS; band++) finish(jobs + band);
    pad_rows(*shrinking, small);
}
