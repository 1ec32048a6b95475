#pragma once

#include "compiler/support/types.h"

#include <cassert>
#include <ranges>
#include <vector>

/// An ID is an `enum class` without values, so that one kind of index cannot be taken for another.
namespace woglac {

template <class Id>
    requires std::is_enum_v<Id>
constexpr u32 indexOf(Id id) {
    return static_cast<u32>(id);
}

/// The IDs from `first` up to `end`.
template <class Id>
constexpr auto idsBetween(Id first, Id end) {
    return std::views::iota(indexOf(first), indexOf(end)) | std::views::transform([](u32 index) { return Id{index}; });
}

/// A vector that only one kind of ID can index.
template <class Id, class T>
class IdVector : private std::vector<T> {
    using Items = std::vector<T>;

public:
    using Items::back, Items::begin, Items::empty, Items::end, Items::Items, Items::resize, Items::size;
    using typename Items::const_iterator, typename Items::iterator, typename Items::value_type;

    decltype(auto) operator[](Id id) { return Items::operator[](indexOf(id)); }
    decltype(auto) operator[](Id id) const { return Items::operator[](indexOf(id)); }

    /// The ID that the next item will get.
    Id nextId() const { return Id{static_cast<u32>(size())}; }
    bool has(Id id) const { return id < nextId(); }
    /// Those of the items that it has now.
    auto ids() const { return idsBetween(Id{}, nextId()); }

    Id add(T item) {
        const Id id = nextId();
        Items::push_back(std::move(item));
        return id;
    }
};

/// Joins lambdas into one visitor.
template <class... Cases>
struct Overloaded : Cases... {
    using Cases::operator()...;
};

template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

} // namespace woglac
