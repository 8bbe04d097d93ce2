/* Two workers draw one field, above and below a split row that moves towards whichever took longer. */
#include "esp_timer.h"

#include "port.h"

#define MARGIN_ROWS ((JET_FIELD_ROWS + 9) / 10)

static job_t lower;
static uint16_t *target;
static const uint16_t *before;
static int split = JET_FIELD_ROWS / 2;
static int64_t lower_finished;

static void draw_lower(void)
{
    jet_draw_rows(1, target, before, split, JET_FIELD_ROWS);
    lower_finished = esp_timer_get_time();
}

static void move_split(int64_t upper_time, int64_t lower_time)
{
    /* Half of the move that would balance rows of equal cost, so that uneven rows do not make it swing. */
    split += (int)((lower_time - upper_time) * JET_FIELD_ROWS / (4 * (lower_time + upper_time) + 1));
    if (split < MARGIN_ROWS) {
        split = MARGIN_ROWS;
    } else if (split > JET_FIELD_ROWS - MARGIN_ROWS) {
        split = JET_FIELD_ROWS - MARGIN_ROWS;
    }
}

void workers_create(void)
{
    job_create(&lower, "jet worker", WORKER_PRIORITY, draw_lower);
}

void workers_draw(uint16_t *buffer, const uint16_t *previous)
{
    target = buffer;
    before = previous;
    int64_t began = esp_timer_get_time();
    job_start(&lower);
    jet_draw_rows(0, buffer, previous, 0, split);
    int64_t upper_finished = esp_timer_get_time();
    job_wait(&lower);
    move_split(upper_finished - began, lower_finished - began);
}
