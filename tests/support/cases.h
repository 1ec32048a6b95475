#pragma once

#include "compiler/support/types.h"

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace woglac::test {

/// A program with the directives that `tests/conformance/README.md` describes.
struct Case {
    explicit Case(const std::filesystem::path& source);

    /// `exports`, or else all that the executable lists.
    std::map<std::string, Type> testedExports() const;

    /// The flags that compile it.
    std::vector<std::string> flags;
    std::vector<Int3> chunks, benchChunks;
    std::map<std::string, Type> exports; ///< Empty for all.
    double tolerance = 0, mismatch = 0;
    int errorLine = 0;
};

std::filesystem::path sourceFolder();
std::filesystem::path examplePath(const std::string& name);

inline constexpr std::array kExampleNames{"caverns", "continents", "dungeons", "forest", "meadow", "village"};

/// The chunks from one origin to another, column by column.
std::vector<Int3> chunksIn(Int3 first, Int3 last);

std::string requestsFor(const std::vector<Int3>& chunks, std::string_view name = "resultBlock",
                        Type type = Type::Block);

/// Payloads by the words of their header other than `data` and the size. Throws if the stream holds anything else.
using Replies = std::map<std::string, std::string>;
Replies parseReplies(std::string_view stream);

} // namespace woglac::test
