/* Plays the scene: while one field is sent to the panel, the next is drawn in the other buffer. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "esp_heap_caps.h"
#include "esp_task_wdt.h"
#include "esp_timer.h"
#include "sdkconfig.h"

#include "port.h"

#if !SDKCONFIG_MATCHES_BOARD
#error "sdkconfig was made for another board or scene: delete it, and the next build takes sdkconfig.defaults"
#endif

#define FIELDS_PER_SECOND 60
#define SECOND 1000000 /* all times are in microseconds */
#define CACHE_LINE 64

extern const uint8_t jet_pack[]; /* mapped from flash */

static uint16_t buffers[2][JET_FIELD_PIXELS] __attribute__((aligned(16)));
static uint8_t fast[JET_FAST_BYTES] __attribute__((aligned(16)));

static esp_timer_handle_t timer;
static SemaphoreHandle_t timer_rang;

static void *take_psram(size_t bytes)
{
    void *memory = heap_caps_aligned_alloc(CACHE_LINE, bytes, MALLOC_CAP_SPIRAM);
    if (memory == NULL) {
        printf("jetpy: no room for %u bytes in PSRAM; check psram_mb in the board file\n", (unsigned)bytes);
        abort();
    }
    return memory;
}

static void create_engine(void)
{
    const void *pack = JET_PACK_IN_PSRAM ? memcpy(take_psram(JET_PACK_BYTES), jet_pack, JET_PACK_BYTES) : jet_pack;
    jet_init(pack, fast, JET_BULK_BYTES > 0 ? take_psram(JET_BULK_BYTES) : NULL);
}

static void ring(void *unused)
{
    (void)unused;
    xSemaphoreGive(timer_rang);
}

/* The scheduler's tick is too coarse to pace fields by. */
static void create_timer(void)
{
    static StaticSemaphore_t storage;
    timer_rang = xSemaphoreCreateBinaryStatic(&storage);
    esp_timer_create_args_t settings = {.callback = ring, .name = "jet pace"};
    ESP_ERROR_CHECK(esp_timer_create(&settings, &timer));
}

/* Waits for a field's turn. A late one starts at once and moves the whole schedule; returns by how much. */
static uint32_t wait_for_turn(uint32_t field)
{
    static int64_t origin;
    int64_t now = esp_timer_get_time();
    if (field == 0) {
        origin = now;
    }
    int64_t early = origin + (int64_t)field * SECOND / FIELDS_PER_SECOND - now;
    if (early <= 0) {
        origin -= early;
        return (uint32_t)-early;
    }
    ESP_ERROR_CHECK(esp_timer_start_once(timer, early));
    xSemaphoreTake(timer_rang, portMAX_DELAY);
    return 0;
}

/* Once a second, prints the means since the last time and hands them to the overlay. */
static void count_field(uint32_t field, int64_t began, int64_t drawing_time)
{
    static int64_t since, drawing, slowest, triangles;
    static int fields;
    if (field == 0) {
        since = began;
    }
    int64_t elapsed = began - since;
    if (elapsed >= SECOND) {
        int tenths = (int)((10LL * SECOND * fields + elapsed / 2) / elapsed);
        int mean = (int)(drawing / fields);
        printf("%d.%d fields/s, drawing %d us (slowest %d), %d triangles\n", tenths / 10, tenths % 10, mean,
               (int)slowest, (int)(triangles / fields));
        jet_set_counter(JET_COUNTER_FPS, (tenths + 5) / 10);
        jet_set_counter(JET_COUNTER_MILLISECONDS, (mean + 500) / 1000);
        jet_set_counter(JET_COUNTER_TRIANGLES_PER_SECOND, (int)(triangles * SECOND / elapsed));
        since = began;
        drawing = slowest = triangles = fields = 0;
    }
    fields++;
    drawing += drawing_time;
    slowest = drawing_time > slowest ? drawing_time : slowest;
    triangles += jet_triangles();
}

/* The clock and the buttons steer the picture, except in a self-check, where it depends on the field alone. */
static void steer(uint32_t lateness)
{
    if (lateness > 0) {
        jet_skip_time(lateness);
    }
#if JET_BUTTONS
    jet_press(buttons_read());
#endif
}

void app_main(void)
{
    create_engine();
    create_timer();
    workers_create();
#if JET_BUTTONS
    buttons_create();
#endif
    panel_create();
    panel_wait();
    printf("jetpy: %dx%d, %u bytes of internal RAM free\n", PANEL_WIDTH, PANEL_HEIGHT,
           (unsigned)heap_caps_get_free_size(MALLOC_CAP_INTERNAL | MALLOC_CAP_8BIT));
    /* A heavy scene leaves the idle tasks no time, so the watchdog watches this loop in their place. */
    ESP_ERROR_CHECK(esp_task_wdt_add(NULL));

    for (uint32_t field = 0;; field++) {
        uint16_t *buffer = buffers[field & 1];
        const uint16_t *previous = buffers[~field & 1];
        uint32_t lateness = wait_for_turn(field);
        int64_t began = esp_timer_get_time();
        if (field > 0) {
            panel_show(field - 1, previous);
        }
        if (!JET_SELF_CHECK) {
            steer(lateness);
        }

        jet_begin_field(field);
        workers_draw(buffer, previous);
        jet_end_field(buffer, previous);
        if (!JET_SELF_CHECK) {
            count_field(field, began, esp_timer_get_time() - began);
        }

        if (field > 0) {
            panel_wait();
        }
        if (JET_SELF_CHECK) {
            printf("field %" PRIu32 " hash %08" PRIx32 "\n", field, jet_hash_field(field, buffer));
        }
        esp_task_wdt_reset();
    }
}
