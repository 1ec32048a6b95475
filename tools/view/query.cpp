#include "tools/view/query.h"

#include "compiler/support/text.h"

#include <fmt/format.h>

#include <bit>

namespace woglac::view {

std::vector<std::string> Query::all(const std::string& name) const {
    std::vector<std::string> texts;
    for (auto [at, end] = parameters_.equal_range(name); at != end; ++at)
        texts.push_back(at->second);
    return texts;
}

const std::string& Query::text(const std::string& name) const {
    const auto found = parameters_.find(name);
    if (found == parameters_.end())
        throw std::runtime_error(fmt::format("the parameter '{}' is missing", name));
    return found->second;
}

i32 Query::number(const std::string& name, i64 least, i64 most) const {
    const std::optional<i64> value = parseWhole<i64>(text(name));
    if (!value || *value < least || *value > most)
        throw std::runtime_error(
            fmt::format("{}: {:?} is not a whole number from {} to {}", name, text(name), least, most));
    return static_cast<i32>(*value);
}

i32 Query::powerOfTwo(const std::string& name, i64 least, i64 most) const {
    const i32 value = number(name, least, most);
    if (!std::has_single_bit(static_cast<u32>(value)))
        throw std::runtime_error(fmt::format("{}: {} is not a power of two", name, value));
    return value;
}

Int3 Query::corner(i32 side) const {
    const Int3 position{coordinate("x"), coordinate("y"), 0};
    if (position[0] % side != 0 || position[1] % side != 0)
        throw std::runtime_error(fmt::format("x and y must be multiples of {}", side));
    return position;
}

} // namespace woglac::view
