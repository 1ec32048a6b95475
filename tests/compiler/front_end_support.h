#pragma once

#include "compiler/driver/front_end.h"

#include <gmock/gmock.h>

namespace woglac::test {

using Strings = std::vector<std::string>;

/// Analyses `source` as `test.woglac`. `files` stands in for the disk.
Analysis analyseText(const std::string& source, SourceOptions options = {},
                     std::map<std::string, std::string> files = {});

/// Each as `LINE:COLUMN: error: message`.
Strings messagesOf(const Analysis& analysis);
Strings messagesOf(const std::string& source);
/// The hints of all messages, a line each.
std::string hintsOf(const std::string& source);

/// Matches a list of exactly one message, which contains `text`.
testing::Matcher<Strings> isOnly(const std::string& text);

/// Throws the messages if there were errors.
ir::Program programOf(const Analysis& analysis);
ir::Program programOf(const std::string& source);

/// An expression as nested calls, down to literals and names.
std::string show(const ir::Program& program, ir::ExprId id);
/// The expression of the variable with that path.
ir::ExprId valueOf(const ir::Program& program, std::string_view path);
/// `show` of the variable `v`.
std::string showV(const std::string& source);
/// The value of a constant Float expression.
float fold(const std::string& expression);

std::string repeated(std::string_view text, std::size_t count);

} // namespace woglac::test
