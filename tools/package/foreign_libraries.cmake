# Debian has few libraries for other systems. Those that are all headers serve as they are, and the rest are compiled
# from Debian's sources.
enable_language(ASM)

# Links in a folder of their own keep the host's C headers out.
set(headers ${PROJECT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${headers})
foreach(name boost cereal CLI fmt hwy nlohmann tsl utf8 utf8.h)
  file(CREATE_LINK /usr/include/${name} ${headers}/${name} SYMBOLIC)
endforeach()

# woglac_fetch(PACKAGE [PART]) sets the variable PACKAGE to the folder of its source.
function(woglac_fetch package)
  set(folder ${PROJECT_BINARY_DIR}/sources/${package})
  if(NOT EXISTS ${folder}/source)
    execute_process(COMMAND ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/fetch-source ${folder} ${package} ${ARGN}
      OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
  endif()
  set(${package} ${folder}/source PARENT_SCOPE)
endfunction()
woglac_fetch(boost1.74 libs/context/src)
woglac_fetch(libmd)
woglac_fetch(libzstd)
woglac_fetch(zlib)

set(context ${boost1.74}/libs/context/src)
if(WIN32)
  file(GLOB switching ${context}/asm/*_x86_64_ms_pe_gas.asm)
  list(APPEND sources ${context}/windows/stack_traits.cpp)
  add_compile_definitions(NOMINMAX)
  # With these, its linker drops little, and tables of zeros take room in the file.
  add_compile_options(-fno-function-sections -fno-data-sections)
  # GCC cannot align the stack for wide vectors on this system.
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wa,-mbig-obj,-muse-unaligned-vector-move>)
else()
  file(GLOB switching ${context}/asm/*_arm64_aapcs_elf_gas.S)
  list(APPEND sources ${context}/posix/stack_traits.cpp)
  add_compile_options(-Wno-psabi)
endif()
set_source_files_properties(${switching} PROPERTIES LANGUAGE ASM COMPILE_OPTIONS "-x;assembler-with-cpp")
file(GLOB zstd ${libzstd}/lib/common/*.c ${libzstd}/lib/compress/*.c ${libzstd}/lib/decompress/*.c)
file(CONFIGURE OUTPUT ${headers}/libmd/config.h CONTENT "#define SHA256_ONLY\n")

add_library(woglac_foreign STATIC ${sources} ${switching} ${zstd} ${libmd}/src/sha2.c ${zlib}/crc32.c)
target_include_directories(woglac_foreign SYSTEM
  PUBLIC ${headers} ${libmd}/include ${libzstd}/lib ${zlib}
  PRIVATE ${headers}/libmd)
target_compile_definitions(woglac_foreign PRIVATE ZSTD_DISABLE_ASM DYNAMIC_BMI2=0)

# Stand in for what the folders look for.
foreach(package cereal cli11 fmt nlohmann_json tsl-robin-map utf8cpp zlib zstd)
  file(TOUCH ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/${package}-config.cmake)
endforeach()
foreach(library CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json tsl::robin_map utf8cpp ZLIB::ZLIB zstd::libzstd_shared)
  add_library(${library} ALIAS woglac_foreign)
endforeach()
set(WOGLAC_MD ${PROJECT_BINARY_DIR}/libwoglac_foreign.a)
