cmake_minimum_required(VERSION 3.16)
project(ball CXX)

find_package(Mizzle 0.1 REQUIRED)
find_package(Vulkan REQUIRED)

if(NOT EXISTS "${Mizzle_SHADER_INCLUDE_DIR}/mizzle_impostors.glsl")
  message(FATAL_ERROR "the SDK has no shader includes")
endif()

add_executable(ball ball.cpp)
target_compile_features(ball PRIVATE cxx_std_17)
target_compile_options(ball PRIVATE -Wall -Wextra -Wpedantic -Werror -Wno-missing-field-initializers)
target_link_libraries(ball PRIVATE Mizzle::Mizzle Vulkan::Vulkan)
