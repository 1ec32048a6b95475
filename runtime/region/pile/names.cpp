#include "runtime/region/pile/names.h"

#include "compiler/support/block_states.h"
#include "compiler/support/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace woglac::region::pile {
namespace {

constexpr std::string_view kUidPrefix = "block.";
constexpr std::string_view kDefaultNamespace = "minecraft:";

std::string_view without(std::string_view prefix, std::string_view text) {
    return text.substr(text.starts_with(prefix) ? prefix.size() : 0);
}

/// Pile writes a state's properties in the order of a hash map.
std::string withSortedProperties(const std::string& name) {
    const std::size_t open = name.find('[');
    if (open == std::string::npos || !name.ends_with(']'))
        return name;
    std::vector<std::string_view> properties =
        splitAtCommas(std::string_view(name).substr(open + 1, name.size() - open - 2));
    std::ranges::sort(properties);
    return fmt::format("{}[{}]", name.substr(0, open), fmt::join(properties, ","));
}

} // namespace

NameTable::NameTable(const PairFile& file) {
    for (const PairFile::Pair& pair : file.pairs()) {
        const std::string uid = std::string(kUidPrefix) + pair.name;
        names_.emplace(uid, pair.value);
        uids_.emplace(withSortedProperties(pair.value), uid);
    }
}

const std::string* NameTable::pairedName(const std::string& uid) const {
    for (const std::string_view candidate : {std::string_view(uid), withoutStates(uid), stemOf(uid)})
        if (const auto pair = names_.find(std::string(candidate)); pair != names_.end())
            return &pair->second;
    return nullptr;
}

std::string NameTable::nameOf(const std::string& uid) const {
    if (const std::string* paired = pairedName(uid))
        return *paired;
    std::string name(shortName(uid));
    const std::size_t dot = name.find('.');
    return dot == std::string::npos ? name.insert(0, kDefaultNamespace) : name.replace(dot, 1, 1, ':');
}

std::string NameTable::uidOf(const std::string& name) const {
    std::string plain = name.substr(0, name.find('['));
    for (const std::string& candidate : {withSortedProperties(name), plain})
        if (const auto pair = uids_.find(candidate); pair != uids_.end())
            return pair->second;
    // With a dot in the rest, the namespace has to stay, or that dot would be taken for the colon on the way back.
    if (plain.find('.') == std::string::npos)
        plain = std::string(without(kDefaultNamespace, plain));
    if (const std::size_t colon = plain.find(':'); colon != std::string::npos)
        plain[colon] = '.';
    return plain.insert(0, kUidPrefix);
}

} // namespace woglac::region::pile
