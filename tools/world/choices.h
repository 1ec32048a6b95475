#pragma once

#include "compiler/check/source_options.h"
#include "compiler/support/bytes.h"
#include "compiler/support/sha256.h"
#include "compiler/support/text.h"

/// Reading a seed and an input's value, wherever users type them.
namespace woglac {

/// Any 64-bit integer, with or without a sign.
inline std::optional<i64> seedOf(std::string_view text) {
    if (const std::optional<u64> seed = parseWhole<u64>(text))
        return static_cast<i64>(*seed);
    return parseWhole<i64>(text);
}

/// As a game's field for a seed takes it: a number is itself, and any other text is hashed.
inline i64 seedFromText(std::string_view text) {
    const std::array pieces{trimmed(text)};
    return seedOf(pieces[0]).value_or(loadRaw<i64>(sha256(pieces).data()));
}

/// `NAME=VALUE`
inline std::optional<Setting> settingOf(const std::string& text) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos)
        return std::nullopt;
    return Setting{text.substr(0, equals), text.substr(equals + 1)};
}

} // namespace woglac
