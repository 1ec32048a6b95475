# The functions of the installed package. docs/shipping.md describes them.
cmake_policy(PUSH)
cmake_policy(VERSION 3.16...3.25)

# woglac_add_world(TARGET SOURCES files... [NAME name] [LOOKUP folders...] [SET input=value...])
function(woglac_add_world target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" NAME "SOURCES;LOOKUP;SET")
  if(NOT arg_SOURCES OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "The world of ${target} needs SOURCES, and may have NAME, LOOKUP and SET")
  endif()
  if(NOT DEFINED arg_NAME)
    set(arg_NAME world)
  endif()
  set(object ${CMAKE_CURRENT_BINARY_DIR}/${target}.${arg_NAME}.o)
  list(TRANSFORM arg_SOURCES PREPEND --sourceFile=)
  list(TRANSFORM arg_LOOKUP PREPEND --lookupDirectory=)
  list(TRANSFORM arg_SET PREPEND --set=)
  add_custom_command(OUTPUT ${object}
    COMMAND woglac::compiler build ${arg_SOURCES} ${arg_LOOKUP} ${arg_SET} --target ${WOGLAC_SYSTEM} --name ${arg_NAME}
            --output ${object} --depfile ${object}.d
    DEPENDS $<TARGET_FILE:woglac::compiler>
    DEPFILE ${object}.d
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMENT "Building the world ${arg_NAME} for ${target}"
    VERBATIM)
  target_sources(${target} PRIVATE ${object})
endfunction()

# woglac_add_server(TARGET SOURCES files... [LOOKUP folders...] [SET input=value...])
function(woglac_add_server target)
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  if(NOT CXX IN_LIST languages)
    message(FATAL_ERROR "woglac_add_server links with the C++ library, so the project needs the language CXX")
  endif()
  add_executable(${target})
  woglac_add_world(${target} ${ARGN} NAME world)
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(${target} PRIVATE ${WOGLAC_RUNTIME_FOLDER}/libwoglac_server.a)
  target_link_options(${target} PRIVATE -pthread LINKER:--gc-sections $<$<NOT:$<CONFIG:Debug,RelWithDebInfo>>:-s>
    $<$<PLATFORM_ID:Windows>:-static>)
endfunction()

cmake_policy(POP)
