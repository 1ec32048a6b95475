find_package(LLVM 19.1 CONFIG REQUIRED)
# Linked statically: the process starts 11 ms sooner, and a game that embeds us may load another LLVM.
llvm_map_components_to_libnames(llvmLibraries bitwriter orcjit nativecodegen)
llvm_map_components_to_libnames(backEnds aarch64codegen x86codegen)

woglac_library(woglac_codegen
  SOURCES assembler.cpp disk_cache.cpp emit.cpp jit.cpp vector_builder.cpp
  PUBLIC woglac_plan
  PRIVATE ${llvmLibraries})
# Apart, so that libwoglac does without the back ends of other machines.
woglac_library(woglac_object SOURCES object.cpp PUBLIC woglac_codegen PRIVATE ${backEnds})

foreach(library woglac_codegen woglac_object)
  target_include_directories(${library} SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
  if(WOGLAC_SANITIZE)
    # Under a sanitizer, LLVM's headers poison memory that its uninstrumented library then hands out.
    target_compile_options(${library} PRIVATE -fno-sanitize=all)
  endif()
endforeach()
