find_package(GTest REQUIRED)
include(GoogleTest)

function(add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_compile_options(${name} PRIVATE -O0)
  target_compile_definitions(${name} PRIVATE PRIMAVISTA_ROOT="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name} PRIVATE primavista primavista_oracle GTest::gtest_main ${arg_LIBRARIES})
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST)
endfunction()

add_tests(reader-tests SOURCES support.cpp score_test.cpp layout_test.cpp decode_test.cpp
          reader_test.cpp synth_test.cpp LIBRARIES primavista_train)
add_tests(trainer-tests SOURCES support.cpp train_test.cpp finetune_test.cpp LIBRARIES primavista_tune)

add_test(NAME CommandLine COMMAND python ${CMAKE_CURRENT_SOURCE_DIR}/command_line_test.py)
set_tests_properties(CommandLine PROPERTIES ENVIRONMENT "PROGRAMS=${CMAKE_RUNTIME_OUTPUT_DIRECTORY};FONTS=${VEROVIO_DATA_DIR}/fonts")

add_executable(formats-tests kern_test.cpp musicxml_test.cpp abc_test.cpp midi_test.cpp format_properties_test.cpp)
target_compile_options(formats-tests PRIVATE -O0)
target_compile_definitions(formats-tests PRIVATE PRIMAVISTA_ROOT="${PROJECT_SOURCE_DIR}")
target_link_libraries(formats-tests PRIVATE primavista_formats GTest::gtest_main)
gtest_discover_tests(formats-tests DISCOVERY_MODE PRE_TEST)
add_test(NAME FormatCommands COMMAND python ${CMAKE_CURRENT_SOURCE_DIR}/format_commands_test.py)
set_tests_properties(FormatCommands PROPERTIES ENVIRONMENT "PROGRAMS=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")

add_executable(metrics-tests metrics_test.cpp)
target_compile_options(metrics-tests PRIVATE -O0)
target_compile_definitions(metrics-tests PRIVATE PRIMAVISTA_ROOT="${PROJECT_SOURCE_DIR}")
target_link_libraries(metrics-tests PRIVATE primavista_metrics GTest::gtest_main)
gtest_discover_tests(metrics-tests DISCOVERY_MODE PRE_TEST)
add_test(NAME EvalAndShare COMMAND python ${CMAKE_CURRENT_SOURCE_DIR}/eval_share_test.py)
set_tests_properties(EvalAndShare PROPERTIES ENVIRONMENT "PROGRAMS=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")

add_test(NAME Documents COMMAND python ${CMAKE_CURRENT_SOURCE_DIR}/documents_test.py)
set_tests_properties(Documents PROPERTIES ENVIRONMENT "PROGRAMS=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")

add_executable(words-tests words_test.cpp)
target_compile_options(words-tests PRIVATE -O0)
target_compile_definitions(words-tests PRIVATE PRIMAVISTA_ROOT="${PROJECT_SOURCE_DIR}")
target_link_libraries(words-tests PRIVATE primavista_platform GTest::gtest_main)
gtest_discover_tests(words-tests DISCOVERY_MODE PRE_TEST)
