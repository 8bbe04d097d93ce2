idf_component_register(SRC_DIRS . INCLUDE_DIRS .)

# A fused multiply-add rounds once where the desktop rounds twice, which changes pixels.
target_compile_options(${COMPONENT_LIB} PRIVATE -ffp-contract=off "-Wa,-I${COMPONENT_DIR}")
target_compile_definitions(${COMPONENT_LIB} PRIVATE "JET_HOT=__attribute__((section(\".iram1.jet\")))")
set_source_files_properties(jet_pack.S PROPERTIES OBJECT_DEPENDS "${COMPONENT_DIR}/jet_pack.bin")
