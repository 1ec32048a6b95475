#include "tools/export/nbt.h"

#include "compiler/support/text.h"

#include <utf8.h>

namespace woglac::exporting {

void Nbt::addString(std::string_view name, std::string_view value) {
    open(Tag::String, name);
    appendString(value);
}

void Nbt::addStrings(std::string_view name, std::span<const std::string_view> values) {
    openList(name, Tag::String, values.size());
    for (const std::string_view value : values)
        appendString(value);
}

void Nbt::open(Tag tag, std::string_view name) {
    bytes_.push_back(static_cast<u8>(tag));
    appendString(name);
}

void Nbt::openList(std::string_view name, Tag tag, std::size_t count) {
    add(Tag::List, name, static_cast<u8>(tag));
    appendBigEndian(bytes_, static_cast<i32>(count));
}

/// Java encodes each half of a surrogate pair as if it were a character.
void Nbt::appendString(std::string_view text) {
    std::string encoded;
    for (const char16_t unit : utf8::utf8to16(text.substr(0, validUtf8Bytes(text))))
        utf8::unchecked::append(unit, std::back_inserter(encoded));
    appendBigEndian(bytes_, static_cast<u16>(encoded.size()));
    appendBytes(bytes_, bytesOf(encoded));
}

} // namespace woglac::exporting
