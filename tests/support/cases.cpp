#include "tests/support/cases.h"

#include "tests/support/process.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

namespace woglac::test {
namespace {

Int3 readPosition(std::istream& words) {
    Int3 position{};
    words >> position[0] >> position[1] >> position[2];
    return position;
}

} // namespace

Case::Case(const std::filesystem::path& source)
    : flags{"--autoMapping", "-d", source.parent_path(), "-f", source.filename()} {
    const std::string text = readFile(source);
    std::istringstream lines(text.starts_with("\xef\xbb\xbf") ? text.substr(3) : text);
    for (std::string line; std::getline(lines, line);) {
        if (!line.starts_with("// @"))
            continue;
        std::istringstream words(line.substr(4));
        std::string directive, word;
        words >> directive;
        if (directive == "chunk") {
            chunks.push_back(readPosition(words));
        } else if (directive == "box" || directive == "bench") {
            const Int3 first = readPosition(words);
            for (const Int3& chunk : chunksIn(first, readPosition(words)))
                (directive == "box" ? chunks : benchChunks).push_back(chunk);
        } else if (directive == "tolerance" || directive == "mismatch") {
            words >> (directive == "tolerance" ? tolerance : mismatch);
        } else if (directive == "error") {
            words >> errorLine;
        }
        while (words >> word) {
            if (directive == "seed" || directive == "also")
                flags.insert(flags.end(), {directive == "seed" ? "-s" : "-f", word});
            else if (directive == "exports")
                exports[word.substr(0, word.find(':'))] = typeNamed(word.substr(word.find(':') + 1)).value();
        }
    }
    if (chunks.empty())
        chunks.push_back({0, 0, 0});
}

std::map<std::string, Type> Case::testedExports() const {
    if (!exports.empty())
        return exports;
    std::vector<std::string> listing = flags;
    listing.emplace_back("--exportList");
    std::map<std::string, Type> all;
    std::istringstream lines(runWoglac(listing).out);
    for (std::string name, type; lines >> name >> type;)
        all[name.substr(0, name.size() - 1)] = typeNamed(type).value();
    return all;
}

std::filesystem::path sourceFolder() { return WOGLAC_SOURCE_DIR; }
std::filesystem::path examplePath(const std::string& name) { return sourceFolder() / "examples" / (name + ".woglac"); }

std::vector<Int3> chunksIn(Int3 first, Int3 last) {
    std::vector<Int3> chunks;
    for (i64 x = first[0]; x <= last[0]; x += kChunkSide)
        for (i64 y = first[1]; y <= last[1]; y += kChunkSide)
            for (i64 z = first[2]; z <= last[2]; z += kChunkSide)
                chunks.push_back({static_cast<i32>(x), static_cast<i32>(y), static_cast<i32>(z)});
    return chunks;
}

std::string requestsFor(const std::vector<Int3>& chunks, std::string_view name, Type type) {
    std::string requests;
    for (const auto& [x, y, z] : chunks)
        requests += fmt::format("getData {} {} {} {} {}\n", x, y, z, name, nameOf(type));
    return requests;
}

Replies parseReplies(std::string_view stream) {
    Replies replies;
    while (!stream.empty()) {
        const std::string header(stream.substr(0, stream.find('\n')));
        if (!header.starts_with("data "))
            throw std::runtime_error(fmt::format("not a data message: {:?}", header.substr(0, 60)));
        const std::size_t options =
            std::min({header.find(" step="), header.find(" bare", header.rfind(' ')), header.size()});
        const std::size_t sizeAt = header.rfind(' ', options - 1), size = std::stoul(header.substr(sizeAt));
        if (header.size() + 1 + size > stream.size())
            throw std::runtime_error("the last payload is cut short");
        replies[header.substr(5, sizeAt - 5) + header.substr(options)] = stream.substr(header.size() + 1, size);
        stream.remove_prefix(header.size() + 1 + size);
    }
    return replies;
}

} // namespace woglac::test
