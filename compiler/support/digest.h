#pragma once

#include "compiler/support/sha256.h"

#include <deque>
#include <vector>

namespace woglac {

/// Every text follows its length, and every list its count, so that no two worlds give the same stream.
class Digest {
public:
    void add(u64 number) {
        pieces_.emplace_back(reinterpret_cast<const char*>(&numbers_.emplace_back(number)), sizeof number);
    }
    /// The text must outlive this object.
    void add(std::string_view text) {
        add(text.size());
        pieces_.push_back(text);
    }
    template <class Texts>
    void addTexts(const Texts& texts) {
        add(texts.size());
        for (const std::string_view text : texts)
            add(text);
    }
    template <class Pairs>
    void addPairs(const Pairs& pairs) {
        add(pairs.size());
        for (const auto& [name, value] : pairs) {
            add(name);
            add(value);
        }
    }

    Sha256 hash() const { return sha256(pieces_); }

private:
    std::deque<u64> numbers_;
    std::vector<std::string_view> pieces_;
};

} // namespace woglac
