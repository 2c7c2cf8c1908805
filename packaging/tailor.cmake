# Builds a CMake project with tailor: cmake --toolchain /usr/share/tailor/tailor.cmake
# The compilers are found from this file's place, so the installation may be moved.

get_filename_component(TAILOR_BIN "${CMAKE_CURRENT_LIST_DIR}/../../bin" ABSOLUTE)
set(CMAKE_C_COMPILER "${TAILOR_BIN}/tailor-cc")
set(CMAKE_CXX_COMPILER "${TAILOR_BIN}/tailor-c++")
set(CMAKE_Fortran_COMPILER "${TAILOR_BIN}/tailor-fc")
