# The portable stages as WebAssembly. VEROVIO_SOURCE is Verovio's source archive, which carries pugixml's.
add_library(pugixml STATIC ${VEROVIO_SOURCE}/src/pugi/pugixml.cpp)
target_include_directories(pugixml SYSTEM PUBLIC ${VEROVIO_SOURCE}/include/pugi)

add_portable_stages(pugixml)
set_source_files_properties(${PROJECT_SOURCE_DIR}/src/formats/mxl.cpp TARGET_DIRECTORY primavista_formats
                            PROPERTIES HEADER_FILE_ONLY ON)

add_executable(core bindings.cpp platform.cpp ${PROJECT_SOURCE_DIR}/src/platform/onnx_networks.cpp)
target_link_libraries(core PRIVATE primavista_reader primavista_metrics embind)
# Linking above -O1 runs Binaryen, of which conda-forge pairs too old a release with this Emscripten.
target_link_options(core PRIVATE -O1 -fwasm-exceptions -sEXPORT_ES6 -sENVIRONMENT=worker -sDYNAMIC_EXECUTION=0 -sALLOW_MEMORY_GROWTH
                    -sSTACK_SIZE=4MB -sEXPORTED_RUNTIME_METHODS=FS)
