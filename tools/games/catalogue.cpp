#include "tools/games/catalogue.h"

#include "compiler/support/text.h"

#include <algorithm>
#include <cassert>
#include <span>

namespace woglac::games {
namespace {

constexpr std::array<std::string_view, 6> kBodyNames{"ground", "cube", "part", "leaves", "liquid", "open"};
constexpr std::array<std::string_view, 7> kFitNames{"", "pair", "front", "back", "torch", "lantern", "links"};

template <class Enum>
Enum named(std::span<const std::string_view> names, std::string_view name) {
    const auto found = std::ranges::find(names, name);
    assert(found != names.end());
    return static_cast<Enum>(found - names.begin());
}

Sort sortOf(std::span<const std::string_view> pairs) {
    Sort sort;
    for (const std::string_view pair : pairs) {
        const std::string_view key = pair.substr(0, pair.find('=')), value = pair.substr(key.size() + 1);
        if (key == "body")
            sort.body = named<Body>(kBodyNames, value);
        else if (key == "fits")
            sort.fit = named<Fit>(kFitNames, value);
        else if (value.find('|') == std::string_view::npos)
            sort.facts.emplace(key, value);
        else
            sort.properties[key] = splitAt('|', value);
    }
    return sort;
}

} // namespace

bool Sort::allows(std::string_view property, std::string_view value) const {
    const auto values = properties.find(property);
    return values != properties.end() && std::ranges::count(values->second, value) > 0;
}

Catalogue::Catalogue(std::string_view text) {
    for (const std::vector<std::string_view>& row : rowsOf(text)) {
        if (row.front() == "=") {
            sorts_.push_back(sortOf(std::span(row).subspan(1)));
        } else {
            for (const std::string_view name : row)
                entries_[name] = &sorts_.back();
        }
    }
}

const Sort* Catalogue::find(std::string_view name) const {
    const auto entry = entries_.find(name);
    return entry == entries_.end() ? nullptr : entry->second;
}

std::vector<std::vector<std::string_view>> rowsOf(std::string_view text) {
    std::vector<std::vector<std::string_view>> rows;
    for (const std::string_view line : splitLines(text))
        if (!line.empty() && !line.starts_with('#'))
            rows.push_back(splitAt(' ', line));
    return rows;
}

} // namespace woglac::games
