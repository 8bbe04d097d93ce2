/* Joins jet_engine.h to the generated kernels. */
#include "jet_engine.h"

#include "jet_kernels.h"

#ifndef JET_HOT
#define JET_HOT
#endif

/* Where an array lies. A test build gives each its own allocation, so that a sanitizer sees every overrun. */
#ifndef JET_PLACE
#define JET_PLACE(block, offset, bytes) ((uint8_t *)(block) + (offset))
#endif

#ifdef __cplusplus
#define JET_POINT(pointer, address) ((pointer) = static_cast<decltype(pointer)>((void *)(address)))
#else
#define JET_POINT(pointer, address) ((pointer) = (void *)(address))
#endif

#define FIELDS_PER_SECOND 60u
#define MICROSECONDS_PER_SECOND 1000000u

static jet_Engine engine;
static jet_Worker workers[2];
static uint32_t skipped_remainder; /* in millionths of a field */

/* Fills an array with `from`, or with zeros. */
static void *fill(void *array, const void *from, uint32_t bytes) {
    for (uint32_t i = 0; i < bytes; i++) {
        ((uint8_t *)array)[i] = from ? ((const uint8_t *)from)[i] : 0;
    }
    return array;
}

#include "jet_binding.h"

void jet_init(const void *pack, void *fast, void *bulk) {
    fill(&engine, 0, sizeof engine);
    fill(workers, 0, sizeof workers);
    skipped_remainder = 0;
    bind_scene((const uint8_t *)pack, fast, bulk);
}

void jet_press(uint32_t buttons) {
    engine.buttons = (int32_t)buttons;
}

void jet_set_counter(int which, int value) {
    if (which >= JET_COUNTER_FPS && which <= JET_COUNTER_TRIANGLES_PER_SECOND) {
        engine.counters[which] = value;
    }
}

void jet_skip_time(uint32_t microseconds) {
    skipped_remainder += microseconds % MICROSECONDS_PER_SECOND * FIELDS_PER_SECOND;
    uint32_t fields = microseconds / MICROSECONDS_PER_SECOND * FIELDS_PER_SECOND;
    fields += skipped_remainder / MICROSECONDS_PER_SECOND;
    skipped_remainder %= MICROSECONDS_PER_SECOND;
    engine.skipped_fields = (int32_t)((uint32_t)engine.skipped_fields + fields);
}

void jet_begin_field(uint32_t field) {
    /* A field that outgrows the arrays lacks some meshes, and is still safe to draw. */
    (void)jet_kernel_begin_field(&engine, (int32_t)field);
}

void jet_draw_rows(int worker, uint16_t *buffer, const uint16_t *previous, int first, int last) {
    jet_kernel_draw_field_rows(&engine, &workers[worker], buffer, (uint16_t *)previous, first, last);
}

void jet_end_field(uint16_t *buffer, const uint16_t *previous) {
    jet_kernel_apply_field_effects(&engine, &workers[0], buffer);
    jet_kernel_end_field(&engine, buffer, (uint16_t *)previous);
}

JET_HOT void jet_scanout_row(uint32_t field, const uint16_t *buffer, int row, uint16_t *out) {
    jet_kernel_scan_out_row(&engine, (int32_t)field, (uint16_t *)buffer, row, out);
}

static void send_rows(uint32_t field, const uint16_t *buffer, jet_row_callback send, void *user) {
    static union {
        uint16_t pixels[JET_WIDTH];
        uint32_t alignment;
    } out;
    for (int row = 0; row < JET_FIELD_ROWS; row++) {
        jet_scanout_row(field, buffer, row, out.pixels);
        send(JET_OUTPUT_ROW(field, row), out.pixels, user);
    }
}

void jet_play_field(uint32_t field, uint16_t *buffer, const uint16_t *previous, jet_row_callback send, void *user) {
    jet_begin_field(field);
    jet_draw_rows(0, buffer, previous, 0, JET_FIELD_ROWS);
    jet_end_field(buffer, previous);
    send_rows(field, buffer, send, user);
}

int jet_triangles(void) {
    return (int)engine.triangle_count;
}

static void hash_row(int y, const uint16_t *pixels, void *hash) {
    (void)y;
    *(uint32_t *)hash = jet_kernel_hash_row(*(uint32_t *)hash, (uint16_t *)pixels, JET_WIDTH);
}

uint32_t jet_hash_field(uint32_t field, const uint16_t *buffer) {
    uint32_t hash = 0;
    send_rows(field, buffer, hash_row, &hash);
    return hash;
}
