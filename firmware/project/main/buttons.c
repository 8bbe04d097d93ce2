/* Seven buttons on a 74HC165 shift register. Input D0 is the lowest JET_BUTTON bit, and a press pulls it low. */
#include "driver/gpio.h"
#include "esp_rom_sys.h"

#include "port.h"

#if JET_BUTTONS

static void pulse(int pin, int level)
{
    gpio_set_level(pin, level);
    esp_rom_delay_us(1);
    gpio_set_level(pin, !level);
    esp_rom_delay_us(1);
}

void buttons_create(void)
{
    output_pin(PIN_BUTTONS_LOAD, 1);
    output_pin(PIN_BUTTONS_CLOCK, 0);
    /* Pulled up, so that an unplugged controller reads as no buttons. */
    gpio_config_t data = {
        .pin_bit_mask = 1ULL << PIN_BUTTONS_DATA, .mode = GPIO_MODE_INPUT, .pull_up_en = GPIO_PULLUP_ENABLE};
    ESP_ERROR_CHECK(gpio_config(&data));
}

uint32_t buttons_read(void)
{
    static uint32_t last, steady;
    uint32_t held = 0;
    pulse(PIN_BUTTONS_LOAD, 0);
    for (int input = 7; input >= 0; input--) {
        held = held << 1 | !gpio_get_level(PIN_BUTTONS_DATA);
        pulse(PIN_BUTTONS_CLOCK, 1);
    }
    held &= 0x7F;
    if (held == last) { /* contacts bounce, so a state counts only when read twice running */
        steady = held;
    }
    last = held;
    return steady;
}

#endif
