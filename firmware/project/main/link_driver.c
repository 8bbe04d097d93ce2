/* Scanout through ESP-IDF's documented SPI master driver.
 *
 * A row's three short transfers are polled, which costs least. Its pixels are queued, so that the core is free to
 * prepare the next row, and then to draw, while they leave. */
#include "jet_config.h"

#if !JET_INTERRUPT_SCANOUT

#include <string.h>

#include "driver/gpio.h"
#include "driver/spi_master.h"
#include "esp_attr.h"

#include "bus.h"

static spi_device_handle_t device;
static WORD_ALIGNED_ATTR uint16_t rows[RING_ROWS][JET_WIDTH];

static void send_short(int is_data, const void *bytes, size_t count)
{
    spi_transaction_t transfer = {.flags = SPI_TRANS_USE_TXDATA, .length = 8 * count};
    memcpy(transfer.tx_data, bytes, count);
    gpio_set_level(PIN_DC, is_data);
    ESP_ERROR_CHECK(spi_device_polling_transmit(device, &transfer));
}

void link_create(void)
{
    bus_create(SPI_DMA_CH_AUTO);
    spi_device_interface_config_t config = {
        .mode = SPI_CLOCK_MODE,
        .clock_speed_hz = SPI_CLOCK_HZ,
        .spics_io_num = NO_PIN,
        .flags = SPI_DEVICE_HALFDUPLEX | SPI_DEVICE_NO_DUMMY, /* nothing is read, so read timing sets no limit */
        .queue_size = 1,
    };
    ESP_ERROR_CHECK(spi_bus_add_device(SPI2_HOST, &config, &device));
    ESP_ERROR_CHECK(spi_device_acquire_bus(device, portMAX_DELAY));
}

void link_send_byte(int is_data, uint8_t byte)
{
    send_short(is_data, &byte, 1);
}

void link_send_field(uint32_t field, const uint16_t *buffer)
{
    jet_scanout_row(field, buffer, 0, rows[0]);
    for (int row = 0; row < SHOWN_ROWS(field); row++) {
        uint32_t window = row_window(field, row);
        link_send_byte(0, PANEL_SET_ROWS);
        send_short(1, &window, sizeof window);
        link_send_byte(0, PANEL_WRITE);

        spi_transaction_t pixels = {.length = 8 * ROW_BYTES, .tx_buffer = rows[row % RING_ROWS]};
        gpio_set_level(PIN_DC, 1);
        ESP_ERROR_CHECK(spi_device_queue_trans(device, &pixels, portMAX_DELAY));
        if (row + 1 < SHOWN_ROWS(field)) {
            jet_scanout_row(field, buffer, row + 1, rows[(row + 1) % RING_ROWS]);
        }
        spi_transaction_t *sent;
        ESP_ERROR_CHECK(spi_device_get_trans_result(device, &sent, portMAX_DELAY));
    }
}

#endif
