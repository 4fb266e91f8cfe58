# Makes layouts.hpp from the shader, and again whenever it or one of its includes changes.
cmake_minimum_required(VERSION 3.21)
project(glow CXX)
set(CMAKE_CXX_STANDARD 17)

find_program(SHADERLAYOUT shaderlayout REQUIRED)
set(header ${CMAKE_CURRENT_BINARY_DIR}/layouts.hpp)
add_custom_command(
    OUTPUT ${header}
    COMMAND ${SHADERLAYOUT} generate ${CMAKE_CURRENT_SOURCE_DIR}/glow.comp
            --to cpp --glm --namespace gpu -o ${header} --depfile ${header}.d
    DEPFILE ${header}.d
    VERBATIM
)

add_executable(glow main.cpp ${header})
target_include_directories(glow PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
