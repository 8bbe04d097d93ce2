/* Plays the engine on a desktop, for `jetpy verify`.
 *
 * Usage: player PACK FIELDS. Each field goes to standard output as its rows in the panel's format, then its hash.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The engine is told that its memory needs no clearing, so none of it is clear. */
static void *allocate(size_t bytes) {
    void *block = malloc(bytes ? bytes : 1);
    if (!block) abort();
    return memset(block, 0xA5, bytes);
}

#ifdef SEPARATE_ARRAYS
#define JET_PLACE(block, offset, bytes) memcpy(allocate(bytes), (const char *)(block) + (offset), bytes)
#endif

#include "jet_engine.c"

int main(int count, char **arguments) {
    if (count != 3) return 2;
    void *pack = allocate(JET_PACK_BYTES);
    FILE *file = fopen(arguments[1], "rb");
    if (!file || fread(pack, 1, JET_PACK_BYTES, file) != JET_PACK_BYTES) return 2;
    uint32_t fields = (uint32_t)strtoul(arguments[2], NULL, 10);
    uint16_t *row = (uint16_t *)allocate(2 * JET_WIDTH);
    uint16_t *buffers[2] = {(uint16_t *)calloc(JET_FIELD_PIXELS, 2), (uint16_t *)calloc(JET_FIELD_PIXELS, 2)};
    jet_init(pack, allocate(JET_FAST_BYTES), allocate(JET_BULK_BYTES));

    for (uint32_t field = 0; field < fields; field++) {
        uint16_t *buffer = buffers[field & 1], *previous = buffers[~field & 1];
        int split = (int)(field * 37 % (JET_FIELD_ROWS + 1)); /* the workers' split moves, as on a board */
        jet_begin_field(field);
        jet_draw_rows(1, buffer, previous, split, JET_FIELD_ROWS);
        jet_draw_rows(0, buffer, previous, 0, split);
        jet_end_field(buffer, previous);
        for (int y = 0; y < JET_FIELD_ROWS; y++) {
            jet_scanout_row(field, buffer, y, row);
            fwrite(row, 2, JET_WIDTH, stdout);
        }
        uint32_t hash = jet_hash_field(field, buffer);
        fwrite(&hash, sizeof hash, 1, stdout);
    }
    return 0;
}
