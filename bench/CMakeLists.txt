add_library(primavista_oracle STATIC oracle.cpp)
target_include_directories(primavista_oracle PUBLIC .)
target_link_libraries(primavista_oracle PUBLIC primavista_engrave primavista_reader)

add_executable(primavista-oracle oracle_main.cpp)
target_link_libraries(primavista-oracle PRIVATE primavista_oracle)

# Built only when asked for. It compiles the formats again, with sanitizers.
file(GLOB fuzzed ../src/base/*.cpp ../src/score/*.cpp ../src/formats/*.cpp)
add_executable(fuzz-formats EXCLUDE_FROM_ALL fuzz_formats.cpp ${fuzzed})
target_include_directories(fuzz-formats PRIVATE ../include ../src)
target_compile_options(fuzz-formats PRIVATE -Og -g1 -D_GLIBCXX_ASSERTIONS -fsanitize=address,undefined -fno-sanitize-recover=all)
target_link_libraries(fuzz-formats PRIVATE pugixml::pugixml LibArchive::LibArchive -fsanitize=address,undefined)

add_executable(primavista-errors errors_main.cpp error_causes.cpp)
target_link_libraries(primavista-errors PRIVATE primavista)
