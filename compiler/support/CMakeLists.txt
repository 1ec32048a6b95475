find_package(utf8cpp CONFIG REQUIRED)

woglac_library(woglac_support
  SOURCES
    block_states.cpp
    cpu.cpp
    diagnostics.cpp
    digraph.cpp
    identity.cpp
    lookalikes.cpp
    pair_file.cpp
    platform_pthreads.cpp
    sha256.cpp
    spelling.cpp
    stack.cpp
    table.cpp
    text.cpp
  PRIVATE utf8cpp ${WOGLAC_BOOST_CONTEXT} ${WOGLAC_MD})
if(WIN32)
  target_sources(woglac_support PRIVATE platform_windows.cpp)
else()
  target_sources(woglac_support PRIVATE cpu_quota.cpp platform_linux.cpp platform_linux_tools.cpp)
endif()

# Sanitizers expect each call to return, and on the stack where it began. So this file tells them of its switches,
# and is not instrumented itself.
set_source_files_properties(stack.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)
if(WOGLAC_SANITIZE STREQUAL thread)
  set_source_files_properties(stack.cpp PROPERTIES COMPILE_DEFINITIONS WOGLAC_THREAD_SANITIZER)
elseif(WOGLAC_SANITIZE OR WOGLAC_FUZZ)
  set_source_files_properties(stack.cpp PROPERTIES COMPILE_DEFINITIONS WOGLAC_ADDRESS_SANITIZER)
endif()
