/* A thread that runs jobs in order. */
#pragma once

#include <pthread.h>
#include <stdbool.h>

typedef void Job(void *data);

typedef struct {
    pthread_t thread;
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    struct {
        Job *run;
        void *data;
    } jobs[64];
    unsigned posted, done;
    bool is_held;
} Worker;

void worker_start(Worker *worker);
void worker_post(Worker *worker, Job *run, void *data);
void worker_wait(Worker *worker);
/* A held worker starts no job. */
void worker_hold(Worker *worker, bool is_held);
bool worker_is_current(const Worker *worker);
