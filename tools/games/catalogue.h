#pragma once

#include "compiler/support/types.h"

#include <deque>
#include <map>
#include <string>
#include <vector>

namespace woglac::games {

using Properties = std::map<std::string, std::string, std::less<>>;

/// What a block is like to bump into.
enum class Body : u8 {
    Ground, ///< A cube that is natural to stand on.
    Cube,
    Part, ///< Solid, but it does not fill its place.
    Leaves,
    Liquid, ///< Also fire.
    Open,
};

/// What a block takes from its neighbours, unless its states say it.
enum class Fit : u8 {
    None,
    Pair,    ///< It is two high, and faces through the wall that it stands in.
    Front,   ///< It faces away from a wall.
    Back,    ///< It faces a wall.
    Torch,   ///< It stands, or else hangs on a wall.
    Lantern, ///< It stands, or else hangs from the ceiling.
    Links,   ///< It reaches out to cubes and to others of its kind.
};

/// What a game's blocks of one sort have in common.
struct Sort {
    Body body = Body::Cube;
    Fit fit = Fit::None;
    /// What only that game cares about, such as `glow=12`.
    Properties facts;
    /// The values that each may have, with the default first.
    std::map<std::string_view, std::vector<std::string_view>> properties;

    bool allows(std::string_view property, std::string_view value) const;
};

/// The names that a game knows. In the text, a line that starts with `=` describes the names on the lines below it:
/// `key=value` is a fact, such as `body=open` or `fits=torch`, and `key=a|b` is a property.
class Catalogue {
public:
    /// The text must outlive this object.
    explicit Catalogue(std::string_view text);

    /// Null if there is no such name.
    const Sort* find(std::string_view name) const;
    const auto& entries() const { return entries_; }

private:
    std::deque<Sort> sorts_;
    std::map<std::string_view, const Sort*> entries_;
};

/// The words of each line of a data file that is neither blank nor a comment.
std::vector<std::vector<std::string_view>> rowsOf(std::string_view text);

} // namespace woglac::games
