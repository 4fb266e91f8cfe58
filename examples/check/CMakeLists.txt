cmake_minimum_required(VERSION 3.16)
project(scene CXX)

# `check` takes the compiler and each file's flags from compile_commands.json.
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_executable(scene main.cpp)
target_compile_features(scene PRIVATE cxx_std_17)

find_program(SHADERLAYOUT shaderlayout REQUIRED)
add_custom_target(check_layouts
    COMMAND "${SHADERLAYOUT}" check --compile-commands "${CMAKE_BINARY_DIR}"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Checking host structs against shaders"
    VERBATIM)
add_dependencies(scene check_layouts)
