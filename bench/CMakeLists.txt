add_library(primavista_oracle STATIC oracle.cpp)
target_include_directories(primavista_oracle PUBLIC .)
target_link_libraries(primavista_oracle PUBLIC primavista_engrave primavista_reader)

add_executable(primavista-oracle oracle_main.cpp)
target_link_libraries(primavista-oracle PRIVATE primavista_oracle)
