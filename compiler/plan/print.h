#pragma once

#include "compiler/plan/plan.h"

namespace woglac::ir {

/// A constant, as it stands among operands.
std::string literalText(Kind kind, u32 bits);
/// An operation with its attribute and its operands, after the name and kind of its result if it has one.
std::string operationText(const Operation& operation, std::string_view result, std::span<const std::string> operands);
std::string headingOf(std::string_view kernelName, Shape shape);

std::string toString(const Kernel& kernel);
/// One line: its source, its shape and how it is kept.
std::string toString(FieldId id, const Field& field);
std::string toString(const Plan& plan);

} // namespace woglac::ir
