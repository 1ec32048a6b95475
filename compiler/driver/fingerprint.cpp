#include "compiler/driver/fingerprint.h"

#include "compiler/syntax/format.h"

#include <algorithm>
#include <set>

namespace woglac {
namespace {

/// Every text follows its length, and every list its count, so that no two worlds give the same stream.
class Digest {
public:
    void add(u64 number) {
        pieces_.emplace_back(reinterpret_cast<const char*>(&numbers_.emplace_back(number)), sizeof number);
    }
    /// The text must outlive this object.
    void add(std::string_view text) {
        add(text.size());
        pieces_.push_back(text);
    }
    template <class Pairs>
    void addPairs(const Pairs& pairs) {
        add(pairs.size());
        for (const auto& [name, value] : pairs) {
            add(name);
            add(value);
        }
    }

    Sha256 hash() const { return sha256(pieces_); }

private:
    std::deque<u64> numbers_;
    std::vector<std::string_view> pieces_;
};

} // namespace

WorldIdentity identityOf(const Compilation& world) {
    const std::vector<std::string>& parsed = world.diagnostics().fileNames();
    const std::set<std::string_view> sourcePaths(parsed.begin(), parsed.end());
    std::vector<std::string_view> sources;
    std::multimap<std::string_view, std::string_view> prefabs;
    for (const LoadedFile& file : world.analysis().files) {
        if (sourcePaths.contains(file.path))
            sources.emplace_back(*file.bytes);
        else
            prefabs.emplace(file.name, *file.bytes);
    }

    const auto fingerprintWith = [&](const auto& texts) {
        Digest digest;
        digest.add(kGeneratorRevision);
        digest.add(static_cast<u64>(world.options().seed));
        digest.add(texts.size());
        for (const std::string_view text : texts)
            digest.add(text);
        digest.addPairs(prefabs);
        digest.addPairs(world.mapping());
        digest.addPairs(world.analysis().settings);
        return digest.hash();
    };
    std::vector<std::string> essences(sources.size());
    std::ranges::transform(sources, essences.begin(), syntax::essenceOf);
    return {fingerprintWith(essences), world.options().seed, world.mapping(), world.options().autoMapping,
            fingerprintWith(sources)};
}

Sha256 fingerprintOf(std::span<const u8> file) {
    return sha256(std::array{std::string_view(reinterpret_cast<const char*>(file.data()), file.size())});
}

} // namespace woglac
