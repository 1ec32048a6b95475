#include "tests/fuzz/target.h"

#include "compiler/support/diagnostics.h"
#include "compiler/support/text.h"

#include <algorithm>
#include <array>
#include <fstream>

namespace woglac::fuzz {

namespace fs = std::filesystem;

std::span<const Target* const> allTargets() {
    static constexpr std::array kAll{&kSource,  &kEditor, &kVox,    &kPicture,  &kMapping, &kTable,
                                     &kRequest, &kIndex,  &kRecord, &kManifest, &kPile};
    return kAll;
}

Inputs corpusOf(const Target& target) {
    Inputs inputs = target.seeds();
    for (const fs::path& path : filesUnder("tests/fuzz"))
        if (path.parent_path().filename() == target.name)
            inputs.push_back(contentOf(path));
    return inputs;
}

void require(bool holds, std::string_view property) {
    if (!holds)
        throw std::logic_error("it is not true that " + std::string(property));
}

void requireUtf8(const Diagnostics& diagnostics) {
    const std::string messages = diagnostics.toString();
    require(validUtf8Bytes(messages) == messages.size(), "messages are UTF-8");
}

std::vector<fs::path> filesUnder(std::string_view folder, std::string_view extension) {
    std::vector<fs::path> paths;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(fs::path(WOGLAC_SOURCE_DIR) / folder))
        if (entry.is_regular_file() && (extension.empty() || entry.path().extension() == extension))
            paths.push_back(entry.path());
    std::ranges::sort(paths);
    return paths;
}

std::string contentOf(const fs::path& path) {
    std::string bytes(fs::file_size(path), '\0');
    require(bool(std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes))), "a seed can be read");
    return bytes;
}

Inputs contentsOf(const std::vector<fs::path>& paths) {
    Inputs contents(paths.size());
    std::ranges::transform(paths, contents.begin(), contentOf);
    return contents;
}

} // namespace woglac::fuzz
