#include "runtime/region/pile/names.h"

#include "compiler/support/block_states.h"
#include "compiler/support/text.h"

namespace woglac::region::pile {
namespace {

constexpr std::string_view kUidPrefix = "block.";
constexpr std::string_view kDefaultNamespace = "minecraft:";

std::string_view without(std::string_view prefix, std::string_view text) {
    return text.substr(text.starts_with(prefix) ? prefix.size() : 0);
}

} // namespace

NameTable NameTable::parse(std::string_view text, std::string_view fileName) {
    NameTable table;
    const std::vector<std::string_view> lines = splitLines(withoutBom(text));
    for (std::size_t number = 1; number <= lines.size(); ++number) {
        const std::string_view line = trimmed(lines[number - 1]);
        if (line.empty() || line.starts_with('#'))
            continue;
        const std::string_view uid = leadingUid(line, line.find_first_of(" \t=["));
        const std::string_view name = trimmed(without("=", trimmed(line.substr(uid.size()))));
        if (without(kUidPrefix, uid).empty() || !uid.starts_with(kUidPrefix) || name.empty())
            fail(ErrorCode::Malformed, "{}:{}: expected a UID and a name, as in 'block.rock minecraft:stone'", fileName,
                 number);
        table.add(spellingOf(uid), std::string(name));
    }
    return table;
}

void NameTable::add(const std::string& uid, const std::string& name) {
    names_.emplace(uid, name);
    uids_.emplace(name, uid);
}

std::string NameTable::nameOf(const std::string& uid) const {
    for (const std::string& candidate : {uid, std::string(withoutStates(uid))})
        if (const auto pair = names_.find(candidate); pair != names_.end())
            return pair->second;
    std::string name(without(kUidPrefix, uid));
    const std::size_t dot = name.find('.');
    return dot == std::string::npos ? name.insert(0, kDefaultNamespace) : name.replace(dot, 1, 1, ':');
}

std::string NameTable::uidOf(const std::string& name) const {
    std::string plain = name.substr(0, name.find('['));
    for (const std::string& candidate : {name, plain})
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
