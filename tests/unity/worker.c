#include "worker.h"

#include "require.h"

/* The stack that docs/hosting.md asks for, and no more. */
enum { STACK_BYTES = 512 << 10 };

static void *work(void *data) {
    Worker *worker = data;
    pthread_mutex_lock(&worker->mutex);
    for (;;) {
        while (worker->is_held || worker->done == worker->posted) pthread_cond_wait(&worker->changed, &worker->mutex);
        unsigned next = worker->done % COUNT_OF(worker->jobs);
        pthread_mutex_unlock(&worker->mutex);
        worker->jobs[next].run(worker->jobs[next].data);
        pthread_mutex_lock(&worker->mutex);
        worker->done++;
        pthread_cond_broadcast(&worker->changed);
    }
    return NULL;
}

void worker_start(Worker *worker) {
    *worker = (Worker){.mutex = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    REQUIRE(pthread_create(&worker->thread, &attributes, work, worker) == 0, "cannot start a thread");
}

void worker_post(Worker *worker, Job *run, void *data) {
    pthread_mutex_lock(&worker->mutex);
    while (worker->posted - worker->done == COUNT_OF(worker->jobs)) pthread_cond_wait(&worker->changed, &worker->mutex);
    unsigned next = worker->posted++ % COUNT_OF(worker->jobs);
    worker->jobs[next].run = run;
    worker->jobs[next].data = data;
    pthread_cond_broadcast(&worker->changed);
    pthread_mutex_unlock(&worker->mutex);
}

void worker_wait(Worker *worker) {
    pthread_mutex_lock(&worker->mutex);
    while (worker->done != worker->posted) pthread_cond_wait(&worker->changed, &worker->mutex);
    pthread_mutex_unlock(&worker->mutex);
}

void worker_hold(Worker *worker, bool is_held) {
    pthread_mutex_lock(&worker->mutex);
    worker->is_held = is_held;
    pthread_cond_broadcast(&worker->changed);
    pthread_mutex_unlock(&worker->mutex);
}

bool worker_is_current(const Worker *worker) { return pthread_equal(pthread_self(), worker->thread); }
