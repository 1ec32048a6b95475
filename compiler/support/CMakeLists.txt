# Both are linked statically, so that a game needs neither.
find_library(WOGLAC_BOOST_CONTEXT libboost_context.a REQUIRED)
find_library(WOGLAC_MD libmd.a REQUIRED)
find_package(utf8cpp CONFIG REQUIRED)

woglac_library(woglac_support
  SOURCES
    block_states.cpp
    cpu.cpp
    cpu_quota.cpp
    diagnostics.cpp
    digraph.cpp
    identity.cpp
    lookalikes.cpp
    pair_file.cpp
    platform_posix.cpp
    sha256.cpp
    spelling.cpp
    stack.cpp
    table.cpp
    text.cpp
  PRIVATE utf8cpp ${WOGLAC_BOOST_CONTEXT} ${WOGLAC_MD})

# Sanitizers expect each call to return, and on the stack where it began. So this file tells them of its switches,
# and is not instrumented itself.
set_source_files_properties(stack.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)
if(WOGLAC_SANITIZE STREQUAL thread)
  set_source_files_properties(stack.cpp PROPERTIES COMPILE_DEFINITIONS WOGLAC_THREAD_SANITIZER)
elseif(WOGLAC_SANITIZE OR WOGLAC_FUZZ)
  set_source_files_properties(stack.cpp PROPERTIES COMPILE_DEFINITIONS WOGLAC_ADDRESS_SANITIZER)
endif()
