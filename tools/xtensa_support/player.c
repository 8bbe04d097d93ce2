/* Plays the engine as a freestanding Linux program for Xtensa.
 *
 * It reads the pack, and then a byte for each field: whether to draw it. For a drawn field it writes the number of
 * triangles, and after the scanout the hash; for any other, one word. The counter reports at each write.
 */
#include "jet_engine.h"

enum { SYS_READ = 12, SYS_WRITE = 13, SYS_EXIT = 118, SYS_RT_SIGACTION = 226 };

/* What a board keeps behind its cache. */
struct {
    uint8_t pack[JET_PACK_BYTES];
    uint8_t bulk[JET_BULK_BYTES + 16] __attribute__((aligned(64)));
} external __attribute__((aligned(64)));

static uint8_t fast[JET_FAST_BYTES + 16] __attribute__((aligned(16)));
static uint16_t buffers[2][JET_FIELD_PIXELS] __attribute__((aligned(16)));

static int system_call(int number, int first, const void *second, int third, int fourth) {
    register int a2 __asm__("a2") = number, a6 __asm__("a6") = first;
    register const void *a3 __asm__("a3") = second;
    register int a4 __asm__("a4") = third, a5 __asm__("a5") = fourth;
    __asm__ volatile("syscall" : "+r"(a2) : "r"(a6), "r"(a3), "r"(a4), "r"(a5) : "memory");
    return a2;
}

static int read_all(uint8_t *to, int bytes) {
    while (bytes > 0) {
        int count = system_call(SYS_READ, 0, to, bytes, 0);
        if (count <= 0) return 0;
        to += count;
        bytes -= count;
    }
    return 1;
}

static void write_word(uint32_t word) {
    system_call(SYS_WRITE, 1, &word, sizeof word, 0);
}

#ifdef __XTENSA_WINDOWED_ABI__
/* QEMU's nearest core to the ESP32-S3 lacks only its high multiplies, MULUH and MULSH, so they trap to here. */
struct context {
    uint32_t flags, link, stack[3], pc, ps, loop_begin, loop_end, loop_count, sar, accumulator[2], a[16];
};

static void player_multiply_high(int signal, void *info, struct context *context) {
    (void)signal;
    (void)info;
    const uint8_t *code = (const uint8_t *)context->pc;
    if ((code[0] & 15) != 0 || (code[2] != 0xA2 && code[2] != 0xB2)) system_call(SYS_EXIT, 4, 0, 0, 0);
    uint32_t s = context->a[code[1] & 15], t = context->a[code[0] >> 4];
    uint32_t middle = (s >> 16) * (t & 0xFFFF) + ((s & 0xFFFF) * (t & 0xFFFF) >> 16);
    uint32_t other = (s & 0xFFFF) * (t >> 16) + (middle & 0xFFFF);
    uint32_t high = (s >> 16) * (t >> 16) + (middle >> 16) + (other >> 16);
    if (code[2] == 0xB2) high -= (s >> 31 ? t : 0) + (t >> 31 ? s : 0);
    context->a[code[1] >> 4] = high;
    context->pc += 3;
    if (context->pc == context->loop_end && context->loop_count) {
        context->loop_count--;
        context->pc = context->loop_begin;
    }
}

static void catch_illegal_instructions(void) {
    enum { SIGILL = 4, SA_SIGINFO = 4, SIGNAL_SET_BYTES = 8 };
    static const uint32_t action[5] = {(uint32_t)player_multiply_high, SA_SIGINFO};
    system_call(SYS_RT_SIGACTION, SIGILL, action, 0, SIGNAL_SET_BYTES);
}
#else
static void catch_illegal_instructions(void) {}
#endif

void player_main(void) {
    catch_illegal_instructions();
    if (!read_all(external.pack, JET_PACK_BYTES)) system_call(SYS_EXIT, 2, 0, 0, 0);
    jet_init(external.pack, fast, external.bulk);
    write_word(0);
    uint8_t draws;
    for (uint32_t field = 0; read_all(&draws, 1); field++) {
        uint16_t *buffer = buffers[field & 1], *previous = buffers[~field & 1];
        jet_begin_field(field);
        if (draws) {
            jet_draw_rows(0, buffer, previous, 0, JET_FIELD_ROWS / 2);
            jet_draw_rows(1, buffer, previous, JET_FIELD_ROWS / 2, JET_FIELD_ROWS);
        }
        jet_end_field(buffer, previous);
        write_word((uint32_t)jet_triangles());
        if (draws) write_word(jet_hash_field(field, buffer));
    }
    system_call(SYS_EXIT, 0, 0, 0, 0);
}

#ifdef __XTENSA_WINDOWED_ABI__
__asm__(".text\n.align 4\n.global _start\n_start: movi a0, 0\ncall4 player_main");
#else
__asm__(".text\n.align 4\n.global _start\n_start: call0 player_main");
#endif
