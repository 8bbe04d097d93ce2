# jet_config.h chooses one of the two links; the other compiles to nothing.
idf_component_register(
    SRCS main.c job.c workers.c panel.c link_driver.c link_interrupt.c buttons.c
    PRIV_REQUIRES jet_engine esp_driver_dma esp_driver_gpio esp_driver_spi esp_hal_gpspi esp_psram esp_timer)
