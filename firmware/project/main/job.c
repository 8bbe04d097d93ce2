#include "port.h"

static void serve(void *argument)
{
    job_t *job = argument;
    for (;;) {
        xSemaphoreTake(job->started, portMAX_DELAY);
        job->run();
        xSemaphoreGive(job->finished);
    }
}

void job_create(job_t *job, const char *name, int priority, void (*run)(void))
{
    job->run = run;
    job->started = xSemaphoreCreateBinaryStatic(&job->semaphores[0]);
    job->finished = xSemaphoreCreateBinaryStatic(&job->semaphores[1]);
    xTaskCreateStaticPinnedToCore(serve, name, JOB_STACK_BYTES, job, priority, job->stack, &job->task, SECOND_CORE);
}

void job_start(job_t *job)
{
    xSemaphoreGive(job->started);
}

void job_wait(job_t *job)
{
    xSemaphoreTake(job->finished, portMAX_DELAY);
}
