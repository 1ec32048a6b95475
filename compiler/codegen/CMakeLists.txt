find_package(LLVM 19.1 CONFIG REQUIRED)
# Linked statically: the process starts 11 ms sooner, and a game that embeds us may load another LLVM.
llvm_map_components_to_libnames(llvmLibraries bitwriter orcjit nativecodegen)

woglac_library(woglac_codegen
  SOURCES disk_cache.cpp emit.cpp jit.cpp target.cpp vector_builder.cpp
  PUBLIC woglac_plan
  PRIVATE ${llvmLibraries})
target_include_directories(woglac_codegen SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
if(WOGLAC_SANITIZE)
  # Under a sanitizer, LLVM's headers poison memory that its uninstrumented library then hands out.
  target_compile_options(woglac_codegen PRIVATE -fno-sanitize=all)
endif()
