#pragma once

#include "tests/support/cases.h"
#include "tests/support/process.h"
#include "tests/support/words.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace woglac::test {

inline std::size_t occurrences(std::string_view text, std::string_view part) {
    std::size_t count = 0;
    for (std::size_t at = 0; (at = text.find(part, at)) != std::string_view::npos; at += part.size())
        ++count;
    return count;
}

/// A script and a store named `world` in a folder of their own, where the executable runs.
class StoreTest : public testing::Test {
protected:
    /// Hills that cross z = 0, between uniform chunks of rock and of air.
    static constexpr const char* kHills = R"(
        export Float height = perlin2D(~2, #1) * 12;
        export Block resultBlock = worldPos()::z() < height ? block.stone : block.air;
    )";

    StoreTest() { setScript(kHills); }

    void setScript(std::string_view text) const { folder.write("world.woglac", text); }

    Outcome run(const Words& args, std::string_view input = "") const { return runWoglac(args, input, folder.path()); }

    /// Runs a command that must succeed, and gives its stdout.
    std::string succeed(const Words& args, std::string_view input = "") const {
        const Outcome outcome = run(args, input);
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return outcome.out;
    }

    Replies generated(std::string_view requests, const Words& flags = {}) const {
        return parseReplies(succeed(source + flags, requests));
    }
    Replies served(std::string_view requests, const Words& flags = {}) const {
        return generated(requests, store + flags);
    }

    /// What a store holds, through a script that would make none of it.
    Replies stored(std::string_view requests, const std::string& path = "world", const Words& flags = {}) const {
        folder.write("void.woglac", "export Block resultBlock = block.undefined;");
        return parseReplies(
            succeed(Words{"-f", "void.woglac", "-m", kMapping, "--readOnly", "--store", path} + flags, requests));
    }

    std::string info(const std::string& path = "world") const { return succeed({"store", "info", path}); }

    std::string contents(const std::string& name) const { return readFile(folder.path() / name); }

    /// Spoils the first record of a region file.
    void damageRecord(const std::string& name) const {
        std::string bytes = contents(name);
        bytes.at(bytes.find("SYNC") + 16) ^= 1;
        folder.write(name, bytes);
    }

    /// The command, with its files limited to a few blocks, as on a disk that is all but full.
    static Words onFullDisk(const Words& args) {
        return Words{"sh", "-c", R"(ulimit -f 4 && exec "$@")", "sh"} + woglacCommand(args);
    }

    static constexpr const char* kMapping = "block.stone=10,block.dirt=11,block.gold=12";
    static constexpr const char* kFirstRegion = "world/overworld/resultBlock.Block/r.0.0.0.synr";

    TempFolder folder;
    Words source{"-f", "world.woglac", "-m", kMapping};
    const Words store{"--store", "world"};
};

} // namespace woglac::test
