find_package(GTest REQUIRED)
include(GoogleTest)

function(add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_compile_options(${name} PRIVATE -O0)
  target_compile_definitions(${name} PRIVATE PRIMAVISTA_ROOT="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name} PRIVATE GTest::gtest_main ${arg_LIBRARIES})
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST)
endfunction()

function(add_python_tests name script)
  add_test(NAME ${name} COMMAND python ${CMAKE_CURRENT_SOURCE_DIR}/${script})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "PROGRAMS=${CMAKE_RUNTIME_OUTPUT_DIRECTORY};FONTS=${VEROVIO_DATA_DIR}/fonts")
endfunction()

add_tests(reader-tests SOURCES support.cpp score_test.cpp layout_test.cpp decode_test.cpp reader_test.cpp synth_test.cpp
          LIBRARIES primavista primavista_oracle primavista_train)
add_tests(trainer-tests SOURCES support.cpp train_test.cpp finetune_test.cpp LIBRARIES primavista primavista_oracle primavista_tune)
add_tests(formats-tests SOURCES kern_test.cpp musicxml_test.cpp abc_test.cpp midi_test.cpp format_properties_test.cpp
          LIBRARIES primavista_formats)
add_tests(metrics-tests SOURCES metrics_test.cpp LIBRARIES primavista_metrics)
add_tests(words-tests SOURCES words_test.cpp LIBRARIES primavista_platform)

add_python_tests(CommandLine command_line_test.py)
add_python_tests(FormatCommands format_commands_test.py)
add_python_tests(EvalAndShare eval_share_test.py)
add_python_tests(Documents documents_test.py)
