/* What the files of the hardware layer share. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "freertos/FreeRTOS.h"
#include "freertos/semphr.h"
#include "freertos/task.h"

#include "jet_config.h"
#include "jet_engine.h"

/* The main task runs on core 0. The second worker shares core 1 with scanout, which has priority. */
#define SECOND_CORE 1
#define WORKER_PRIORITY 5
#define SCANOUT_PRIORITY 10

/* A panel of odd width or height shows all but the last column or row of the engine's picture. */
#define ROW_BYTES (2 * PANEL_WIDTH)
#define SHOWN_ROWS(field) ((PANEL_HEIGHT + (int)((field) & 1)) / 2)

enum { PANEL_NOP = 0x00, PANEL_DISPLAY_ON = 0x29, PANEL_SET_ROWS = 0x2B, PANEL_WRITE = 0x2C };

/* The four bytes of PANEL_SET_ROWS that select one stored row of a field, in memory order. */
static inline uint32_t row_window(uint32_t field, int row)
{
    uint32_t swapped = __builtin_bswap16((uint16_t)(PANEL_Y_OFFSET + JET_OUTPUT_ROW(field, row)));
    return swapped << 16 | swapped;
}

/* job.c: a task on the second core that runs one function each time it is started. */
typedef struct {
    void (*run)(void);
    SemaphoreHandle_t started, finished;
    StaticSemaphore_t semaphores[2];
    StaticTask_t task;
    StackType_t stack[JOB_STACK_BYTES];
} job_t;
void job_create(job_t *job, const char *name, int priority, void (*run)(void));
void job_start(job_t *job);
void job_wait(job_t *job);

/* workers.c */
void workers_create(void);
void workers_draw(uint16_t *buffer, const uint16_t *previous);

/* panel.c. The buffer must stay unchanged from panel_show until panel_wait. */
void panel_create(void);
void panel_show(uint32_t field, const uint16_t *buffer);
void panel_wait(void);
void output_pin(int pin, int level);

/* link_driver.c or link_interrupt.c. Each call returns once its last bit has left. */
void link_create(void);
void link_send_byte(int is_data, uint8_t byte);
void link_send_field(uint32_t field, const uint16_t *buffer);

/* buttons.c */
void buttons_create(void);
uint32_t buttons_read(void);
