find_package(ZLIB REQUIRED)
find_package(zstd CONFIG REQUIRED)

woglac_library(woglac_region
  SOURCES
    background_saver.cpp
    catalog.cpp
    compression.cpp
    dimension.cpp
    encoding.cpp
    file_system.cpp
    index.cpp
    maintenance.cpp
    manifest.cpp
    open_region.cpp
    palette.cpp
    pile/export.cpp
    pile/extras.cpp
    pile/import.cpp
    pile/names.cpp
    pile/reader.cpp
    pile/settings.cpp
    pile/writer.cpp
    provider.cpp
    record.cpp
    region_cache.cpp
    region_file.cpp
    store_directory.cpp
    translation.cpp
    trim.cpp
    write_back.cpp
  PUBLIC woglac_support
  PRIVATE ZLIB::ZLIB zstd::libzstd_shared)
if(WIN32)
  target_sources(woglac_region PRIVATE windows_file_system.cpp)
else()
  target_sources(woglac_region PRIVATE posix_file_system.cpp)
endif()
