#pragma once

#include <string>
#include <vector>

namespace woglac::inspect {

using Row = std::vector<std::string>;

/// Lays rows out in columns. `alignment` has a `<` or a `>` for each. A row of one cell runs across all of them.
std::string tabulate(const std::vector<Row>& rows, std::string_view alignment);

/// As in "1 error" and "2 errors".
std::string counted(std::size_t count, std::string_view noun);

} // namespace woglac::inspect
