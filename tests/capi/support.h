#pragma once

#include "tests/support/cases.h"
#include "tools/capi/woglac.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <memory>
#include <stdexcept>

namespace woglac::test {

using OwnedWorld = std::unique_ptr<woglac_world, decltype(&woglac_world_free)>;
using OwnedStore = std::unique_ptr<woglac_store, decltype(&woglac_store_close)>;

inline void check(woglac_status status) {
    if (status != WOGLAC_OK)
        throw std::runtime_error(woglac_last_error());
}

inline OwnedWorld compile(woglac_options options) {
    options.size = sizeof options;
    woglac_world* world = nullptr;
    check(woglac_compile(&options, &world));
    return {world, woglac_world_free};
}

inline OwnedWorld compileText(std::string_view text, woglac_options options = {.flags = WOGLAC_AUTO_MAPPING}) {
    const woglac_source source{"main.woglac", text.data(), text.size()};
    options.sources = &source;
    options.source_count = 1;
    return compile(options);
}

inline OwnedStore openStore(const OwnedWorld& world, woglac_store_options options) {
    options.size = sizeof options;
    woglac_store* store = nullptr;
    check(woglac_store_open(world.get(), &options, &store));
    return {store, woglac_store_close};
}

MATCHER_P(IsRefusedWith, words, "") {
    *result_listener << woglac_last_error();
    return arg == WOGLAC_ERROR_ARGUMENT && testing::Value(woglac_last_error(), testing::HasSubstr(words));
}

/// With the seed and the mapping that the executable gets from the example's `Case`.
inline OwnedWorld compileExample(const std::string& name) {
    const std::filesystem::path path = examplePath(name);
    const char* file = path.c_str();
    const std::vector<std::string> flags = Case(path).flags;
    const i64 seed = std::stoll(flags.at(std::ranges::find(flags, "-s") - flags.begin() + 1));
    return compile({.files = &file, .file_count = 1, .seed = seed, .flags = WOGLAC_AUTO_MAPPING});
}

inline const woglac_export* exportOf(const OwnedWorld& world, const char* name = "resultBlock") {
    const woglac_export* found = nullptr;
    check(woglac_find_export(world.get(), name, &found));
    return found;
}

template <class Record>
std::vector<Record> generate(const OwnedWorld& world, const char* name = "resultBlock", Int3 at = {}) {
    const woglac_export* what = exportOf(world, name);
    std::vector<Record> records(what->chunk_bytes / sizeof(Record));
    check(woglac_generate(world.get(), what, at[0], at[1], at[2], records.data(), what->chunk_bytes));
    return records;
}

} // namespace woglac::test
