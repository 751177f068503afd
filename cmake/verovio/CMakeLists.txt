# Builds Verovio from its source archive (VEROVIO_SOURCE) as a shared library that reads only MusicXML and MEI.
cmake_minimum_required(VERSION 3.24)
project(verovio_for_primavista C CXX)

set(BUILD_AS_LIBRARY ON CACHE BOOL "")
foreach(feature HUMDRUM ABC GABC MXL)
  set(NO_${feature}_SUPPORT ON CACHE BOOL "")
endforeach()
set(CMAKE_BUILD_TYPE Release)
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -DNDEBUG -w -fno-semantic-interposition")
add_subdirectory(${VEROVIO_SOURCE}/cmake verovio)
target_precompile_headers(verovio PRIVATE <algorithm> <iostream> <regex> <sstream> <doc.h> <functor.h> <note.h> <vrv.h>)
if(NOT APPLE)
  # Verovio carries its own pugixml and must not bind to ours.
  target_link_options(verovio PRIVATE -Wl,-Bsymbolic)
endif()
# Outline fonts for the tests, and two more for training.
install(FILES ${VEROVIO_SOURCE}/fonts/Bravura/Bravura.otf ${VEROVIO_SOURCE}/fonts/Leipzig/Leipzig.ttf
        DESTINATION share/verovio/fonts)
