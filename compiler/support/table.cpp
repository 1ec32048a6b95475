#include "compiler/support/table.h"

#include "compiler/support/text.h"

#include <fmt/core.h>

namespace woglac {

std::string tabulate(const std::vector<Row>& rows, std::string_view alignment) {
    std::vector<std::size_t> widths(alignment.size());
    for (const Row& row : rows)
        for (std::size_t i = 0; i < row.size() && row.size() > 1; ++i)
            widths[i] = std::max(widths[i], countCodePoints(row[i]));

    std::string text;
    for (const Row& row : rows) {
        std::string line;
        for (std::size_t i = 0; i < row.size(); ++i) {
            const std::string padding(row.size() > 1 ? widths[i] - countCodePoints(row[i]) : 0, ' ');
            line += (alignment[i] == '<' ? row[i] + padding : padding + row[i]) + "  ";
        }
        text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
    }
    return text;
}

} // namespace woglac
