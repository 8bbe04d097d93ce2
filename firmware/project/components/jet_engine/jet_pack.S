/* The pack is part of the app, so it can never be flashed apart from the engine that was generated for it. */
    .section .rodata.jet_pack, "a"
    .balign 64
    .global jet_pack
jet_pack:
    .incbin "scene.jetpack"
