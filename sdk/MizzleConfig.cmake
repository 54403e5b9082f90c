# Defines the target Mizzle::Mizzle, and Mizzle_SHADER_INCLUDE_DIR for the shader includes.

get_filename_component(_mizzle_root "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

if(WIN32)
  set(_mizzle_library "${_mizzle_root}/bin/mizzle.dll")
else()
  set(_mizzle_library "${_mizzle_root}/lib/libmizzle.so")
endif()
if(NOT (WIN32 OR CMAKE_SYSTEM_NAME STREQUAL "Linux") OR NOT EXISTS "${_mizzle_library}")
  set(Mizzle_FOUND FALSE)
  set(Mizzle_NOT_FOUND_MESSAGE "${_mizzle_root} has no library for ${CMAKE_SYSTEM_NAME}")
  return()
endif()

set(Mizzle_SHADER_INCLUDE_DIR "${_mizzle_root}/include")

if(NOT TARGET Mizzle::Mizzle)
  add_library(Mizzle::Mizzle SHARED IMPORTED)
  set_target_properties(Mizzle::Mizzle PROPERTIES
    IMPORTED_LOCATION "${_mizzle_library}"
    IMPORTED_IMPLIB "${_mizzle_root}/lib/libmizzle.dll.a"
    IMPORTED_NO_SONAME TRUE
    INTERFACE_INCLUDE_DIRECTORIES "${_mizzle_root}/include")

  # mizzle.h needs Vulkan's headers but not its loader. An engine may have its own copy of them.
  find_package(Vulkan QUIET)
  if(Vulkan_INCLUDE_DIR)
    set_property(TARGET Mizzle::Mizzle APPEND PROPERTY INTERFACE_INCLUDE_DIRECTORIES "${Vulkan_INCLUDE_DIR}")
  endif()
endif()

unset(_mizzle_library)
unset(_mizzle_root)
