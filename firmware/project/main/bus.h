/* The panel's SPI bus, for either link. Chip select is an ordinary pin, which panel.c holds low for a whole field. */
#pragma once

#include "driver/spi_common.h"

#include "port.h"

static inline void bus_create(spi_dma_chan_t dma)
{
    spi_bus_config_t bus = {
        .sclk_io_num = PIN_CLOCK,
        .mosi_io_num = PIN_MOSI,
        .miso_io_num = NO_PIN,
        .quadwp_io_num = NO_PIN,
        .quadhd_io_num = NO_PIN,
        .max_transfer_sz = ROW_BYTES,
    };
    ESP_ERROR_CHECK(spi_bus_initialize(SPI2_HOST, &bus, dma));
}
