#include "tests/tools/author_support.h"

namespace woglac::test {
namespace {

namespace fs = std::filesystem;

const fs::path kRoot = WOGLAC_SOURCE_DIR;

struct Listing {
    std::string language;
    std::vector<std::string> lines;
};

std::vector<Listing> listingsOf(const std::string& page) {
    std::vector<Listing> listings;
    std::istringstream stream(page);
    bool isInside = false;
    for (std::string line; std::getline(stream, line);) {
        const bool isFence = line.starts_with("```");
        isInside ^= isFence;
        if (isFence && isInside)
            listings.push_back({line.substr(3), {}});
        else if (isInside)
            listings.back().lines.push_back(line);
    }
    return listings;
}

/// Follows a page as its reader would: saves each program under the name in its first line, runs each command, and
/// compares what the page says that it prints and draws.
class Page : public Author {
protected:
    void follow(const std::string& name) {
        fs::copy(kRoot / "examples/vox", folder.path() / "vox");
        std::string printed;
        for (const auto& [language, lines] : listingsOf(readFile(kRoot / "docs" / name))) {
            if (language == "woglac")
                compile(lines);
            for (const std::string& line : lines) {
                if (language == "sh") {
                    printed = execute(line);
                } else if (language == "text") {
                    EXPECT_THAT(printed, HasSubstr(squeezed(line)));
                }
            }
        }
    }

    int programs = 0, pictures = 0;

private:
    void compile(const std::vector<std::string>& lines) {
        std::string source;
        for (const std::string& line : lines)
            source += line + '\n';
        const std::string file = wordsOf(lines.at(0)).at(1);
        folder.write(file, source);
        const std::string report = execute("woglac check -f " + file);
        // A file that only offers names to others leaves them unused.
        if (source.find("export") != std::string::npos) {
            EXPECT_EQ(report, "0 errors, 0 warnings\n") << file;
        }
        ++programs;
    }

    std::string execute(const std::string& command) {
        std::vector<std::string> words = wordsOf(command);
        words.erase(words.begin());
        const Outcome outcome = runWoglac(words, "", folder.path());
        EXPECT_EQ(outcome.status, 0) << command << '\n' << outcome.err;
        if (const auto flag = std::ranges::find(words, "-o"); flag != words.end()) {
            // The header holds the size. The compressed pixels depend on the version of zlib.
            const auto headerOf = [&](const fs::path& place) { return readFile(place / flag[1]).substr(0, 24); };
            EXPECT_EQ(headerOf(folder.path()), headerOf(kRoot / "docs/images")) << command;
            ++pictures;
        }
        return squeezed(outcome.out + outcome.err);
    }
};

TEST_F(Page, Tutorial) {
    follow("tutorial.md");
    EXPECT_GE(programs, 7);
    EXPECT_GE(pictures, 8);
}

TEST_F(Page, Recipes) {
    follow("recipes.md");
    EXPECT_EQ(programs, 7);
}

TEST_F(Page, Structures) {
    follow("structures.md");
    EXPECT_GE(programs, 4);
}

} // namespace
} // namespace woglac::test
