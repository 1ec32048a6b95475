#include "compiler/driver/fingerprint.h"

#include "compiler/support/digest.h"
#include "compiler/syntax/format.h"

#include <algorithm>
#include <set>

namespace woglac {
namespace {

/// The bytes of all that a compilation has read.
struct Contents {
    explicit Contents(const Compilation& world) {
        const std::vector<std::string>& parsed = world.diagnostics().fileNames();
        const std::set<std::string_view> sourcePaths(parsed.begin(), parsed.end());
        for (const LoadedFile& file : world.analysis().files) {
            if (sourcePaths.contains(file.path))
                sources.emplace_back(*file.bytes);
            else
                assets.emplace(file.name, *file.bytes);
        }
    }

    std::vector<std::string_view> sources;
    std::multimap<std::string_view, std::string_view> assets;
};

Sha256 formerFingerprintOf(const Compilation& world) {
    const Contents contents(world);
    Digest digest;
    digest.add(kGeneratorRevision);
    digest.add(static_cast<u64>(world.options().seed));
    digest.addTexts(contents.sources);
    digest.addPairs(contents.assets);
    digest.addPairs(world.mapping());
    digest.addPairs(world.analysis().settings);
    return digest.hash();
}

} // namespace

Sha256 digestOf(const Compilation& world) {
    const Contents contents(world);
    std::vector<std::string> essences(contents.sources.size());
    std::ranges::transform(contents.sources, essences.begin(), syntax::essenceOf);
    Digest digest;
    digest.add(kGeneratorRevision);
    digest.addTexts(essences);
    digest.addPairs(contents.assets);
    digest.addPairs(world.analysis().settings);
    return digest.hash();
}

WorldIdentity identityOf(const Compilation& world) {
    const CompileOptions& options = world.options();
    return {fingerprintOf(digestOf(world), options.seed, world.mapping()), options.seed, world.mapping(),
            options.autoMapping, formerFingerprintOf(world)};
}

Sha256 fingerprintOf(std::span<const u8> file) {
    return sha256(std::array{std::string_view(reinterpret_cast<const char*>(file.data()), file.size())});
}

} // namespace woglac
