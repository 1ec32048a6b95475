cmake_minimum_required(VERSION 3.25)
# C is enabled for LLVM's package file, which probes C headers, and for the C example.
project(woglac VERSION 1.1.0 LANGUAGES C CXX DESCRIPTION "A compiler and runtime for WOGLAC voxel worlds")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
# Assertions stay on in every build: a wrong block is worse than a slow one.
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

option(WOGLAC_TESTS "Build the tests and benchmarks" ON)
option(WOGLAC_VIEWER "Build `woglac view`; needs cpp-httplib and npm" ON)
option(WOGLAC_FUZZ "Build the libFuzzer targets, and instrument everything for them; needs Clang" OFF)
set(WOGLAC_SANITIZE "" CACHE STRING "address (with undefined) or thread")

if(WOGLAC_SANITIZE)
  string(REPLACE address address,undefined sanitizers ${WOGLAC_SANITIZE})
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1")
  add_compile_options(-fsanitize=${sanitizers} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${sanitizers})
endif()
if(WOGLAC_FUZZ)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -gline-tables-only")
  add_compile_options(-fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  # Clang blames us for what libstdc++'s stable_sort calls.
  add_compile_options(-Wno-deprecated-declarations)
  add_link_options(-fsanitize=address,undefined)
endif()

# A fused multiply-add rounds once where the language rounds twice.
add_compile_options(-ffp-contract=off -fno-math-errno -ffunction-sections -fdata-sections)
add_link_options(LINKER:--gc-sections)
find_program(WOGLAC_LLD ld.lld-19)
if(WOGLAC_LLD)
  file(REAL_PATH ${WOGLAC_LLD} lld)
  cmake_path(GET lld PARENT_PATH lldFolder)
  add_link_options(-fuse-ld=lld -B${lldFolder})
endif()

find_package(Threads REQUIRED)
find_package(fmt CONFIG REQUIRED)

# What every target of ours shares: includes written from the root, and warnings as errors.
add_library(woglac_base INTERFACE)
target_include_directories(woglac_base INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(woglac_base INTERFACE -Wall -Wextra -Wshadow -Wno-missing-field-initializers -Werror)
target_link_libraries(woglac_base INTERFACE fmt::fmt Threads::Threads)

# woglac_library(NAME SOURCES files... [PUBLIC targets...] [PRIVATE targets...])
function(woglac_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(${name} STATIC ${arg_SOURCES})
  target_link_libraries(${name} PUBLIC woglac_base ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# Makes each file a string literal that a source can include, by the file's name and ".inc".
function(woglac_embed_text target)
  foreach(file ${ARGN})
    file(READ ${file} text)
    cmake_path(GET file FILENAME name)
    file(CONFIGURE OUTPUT ${name}.inc CONTENT "R\"data(@text@)data\"\n" @ONLY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  endforeach()
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

add_subdirectory(grammar)
add_subdirectory(compiler)
add_subdirectory(stdlib)
add_subdirectory(runtime)
add_subdirectory(tools)

if(WOGLAC_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
