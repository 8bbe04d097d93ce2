/* Wakes the panel, and sends it fields from a task of its own. */
#include "driver/gpio.h"

#include "port.h"

/* Each entry is a command, a wait in milliseconds, a count of parameters, and those parameters. */
static const uint8_t start_up[] = PANEL_START_UP;

static job_t scanout;
static uint32_t next_field;
static const uint16_t *next_buffer;

static void set_pin(int pin, int level)
{
    if (pin != NO_PIN) {
        gpio_set_level(pin, level);
    }
}

void output_pin(int pin, int level)
{
    if (pin != NO_PIN) {
        gpio_set_level(pin, level);
        gpio_config_t config = {.pin_bit_mask = 1ULL << pin, .mode = GPIO_MODE_OUTPUT};
        ESP_ERROR_CHECK(gpio_config(&config));
    }
}

static void wait_milliseconds(int milliseconds)
{
    vTaskDelay(pdMS_TO_TICKS(milliseconds) + 1); /* the first tick may be all but over */
}

static void send_command(uint8_t command, const uint8_t *parameters, int count)
{
    set_pin(PIN_CS, 0);
    link_send_byte(0, command);
    for (int i = 0; i < count; i++) {
        link_send_byte(1, parameters[i]);
    }
    set_pin(PIN_CS, 1);
}

static void wake(void)
{
    output_pin(PIN_BACKLIGHT, !BACKLIGHT_ON);
    output_pin(PIN_CS, 1);
    output_pin(PIN_DC, 0);
    output_pin(PIN_RESET, 0);
    link_create();
    link_send_byte(0, PANEL_NOP); /* brings the clock to its idle level while the panel is not listening */
    wait_milliseconds(10);
    set_pin(PIN_RESET, 1);
    wait_milliseconds(120);
    for (const uint8_t *entry = start_up; entry < start_up + sizeof start_up; entry += 3 + entry[2]) {
        send_command(entry[0], entry + 3, entry[2]);
        wait_milliseconds(entry[1]);
    }
}

static void run_scanout(void)
{
    if (next_buffer == NULL) {
        wake(); /* in this task, since an interrupt belongs to the core that allocates it */
        return;
    }
    set_pin(PIN_CS, 0);
    link_send_field(next_field, next_buffer);
    set_pin(PIN_CS, 1);
    if (next_field == 1) { /* until now, half the rows held whatever the panel woke up with */
        send_command(PANEL_DISPLAY_ON, NULL, 0);
        set_pin(PIN_BACKLIGHT, BACKLIGHT_ON);
    }
}

void panel_create(void)
{
    job_create(&scanout, "jet scanout", SCANOUT_PRIORITY, run_scanout);
    job_start(&scanout);
}

void panel_show(uint32_t field, const uint16_t *buffer)
{
    next_field = field;
    next_buffer = buffer;
    job_start(&scanout);
}

void panel_wait(void)
{
    job_wait(&scanout);
}
