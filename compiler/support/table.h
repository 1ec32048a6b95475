#pragma once

#include <string>
#include <vector>

namespace woglac {

using Row = std::vector<std::string>;

/// Lays rows out in columns. `alignment` has a `<` or a `>` for each. A row of one cell runs across all of them.
std::string tabulate(const std::vector<Row>& rows, std::string_view alignment);

} // namespace woglac
