# Both are linked statically, so that a game needs neither.
find_library(WOGLAC_BOOST_CONTEXT libboost_context.a REQUIRED)
find_library(WOGLAC_MD libmd.a REQUIRED)

woglac_library(woglac_support
  SOURCES cpu.cpp diagnostics.cpp digraph.cpp identity.cpp sha256.cpp spelling.cpp stack.cpp table.cpp text.cpp
  PRIVATE ${WOGLAC_BOOST_CONTEXT} ${WOGLAC_MD})
