include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
include(system.cmake)

# Each system's runtime has a folder of its own, so that one prefix can hold them all.
set(runtimeFolder lib/woglac/${WOGLAC_SYSTEM})
set(libraryFolder ${CMAKE_INSTALL_LIBDIR})
if(CMAKE_CROSSCOMPILING)
  set(libraryFolder ${runtimeFolder})
endif()
set_target_properties(libwoglac_runtime PROPERTIES EXPORT_NAME runtime)
install(TARGETS libwoglac_runtime EXPORT runtime DESTINATION ${libraryFolder}
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT runtime NAMESPACE woglac:: DESTINATION ${runtimeFolder})
install(FILES ${PROJECT_BINARY_DIR}/libwoglac_server.a DESTINATION ${runtimeFolder})
if(CMAKE_CROSSCOMPILING)
  install(FILES ${WOGLAC_SYSTEM}.cmake DESTINATION ${runtimeFolder} RENAME toolchain.cmake)
  return()
endif()

install(TARGETS woglac)
install(TARGETS libwoglac EXPORT woglacLibrary INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES ../capi/woglac.h ../cli/woglac_server.h TYPE INCLUDE)

set(cmakeFolder ${CMAKE_INSTALL_LIBDIR}/cmake/woglac)
install(EXPORT woglacLibrary NAMESPACE woglac:: DESTINATION ${cmakeFolder})
configure_package_config_file(woglacConfig.cmake.in woglacConfig.cmake
  INSTALL_DESTINATION ${cmakeFolder} PATH_VARS CMAKE_INSTALL_BINDIR CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(woglacConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/woglacConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/woglacConfigVersion.cmake
  system.cmake worlds.cmake DESTINATION ${cmakeFolder})

file(RELATIVE_PATH libToInclude ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(woglac.pc.in woglac.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/woglac.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# These keep their places relative to each other, so that the links between them work.
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)
install(FILES ${PROJECT_SOURCE_DIR}/README.md TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/examples TYPE DOC
  USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)

# The notices of the libraries that are compiled in are Debian's, so they fit the versions that were used.
file(READ ${PROJECT_SOURCE_DIR}/LICENSE license)
configure_file(copyright.in copyright @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/copyright TYPE DOC)
foreach(package llvm-19-dev libantlr4-runtime-dev libboost-context1.74-dev libcereal-dev libcli11-dev libfmt-dev
    libhwy-dev libmd-dev libpng-dev libstb-dev libutfcpp-dev libzstd-dev nlohmann-json3-dev robin-map-dev zlib1g-dev)
  install(FILES /usr/share/doc/${package}/copyright
    DESTINATION ${CMAKE_INSTALL_DOCDIR}/third-party/${package} OPTIONAL)
endforeach()
# Those only refer to the common licences, and LLVM's leaves out two notices that stand at the top of its headers.
set(common /usr/share/common-licenses)
install(FILES ${common}/Apache-2.0 ${common}/BSD ${common}/CC0-1.0
  DESTINATION ${CMAKE_INSTALL_DOCDIR}/third-party/common-licenses OPTIONAL)
find_package(LLVM 19.1 CONFIG REQUIRED)
install(FILES ${LLVM_INCLUDE_DIR}/llvm/Support/xxhash.h ${LLVM_INCLUDE_DIR}/llvm/Support/ConvertUTF.h
  DESTINATION ${CMAKE_INSTALL_DOCDIR}/third-party/llvm-19-dev)
if(WOGLAC_VIEWER)
  install(FILES ${PROJECT_SOURCE_DIR}/node_modules/three/LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR}/third-party/three)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Woglac authors")
set(CPACK_PACKAGE_DESCRIPTION
  "WOGLAC is a declarative language for voxel worlds. This package has the woglac
command, which serves, stores and shows chunks, the C libraries with their header,
the examples and the manual.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS xdg-utils)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY >=)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
include(CPack)
