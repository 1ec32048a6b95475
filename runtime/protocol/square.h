#pragma once

#include "runtime/protocol/request.h"

namespace woglac::protocol {

/// The waiting requests of one step for an aligned square of 16 × 16 columns. Neighbouring columns share tiles, so it
/// is best answered in one go. Requests that have been taken stay where they are.
class Square {
public:
    /// The same for all requests of a square. Without `groups`, each column is a square by itself.
    static u64 keyOf(const Request& request, bool groups);

    /// It takes more requests only until it is sorted.
    bool isOpen() const { return !isSorted_; }
    void add(const Request& request) { requests_.push_back(request); }
    const Request& any() const { return requests_.front(); }

    /// Row by row from the column that was asked for first, and each column from the bottom up.
    std::span<Request> sorted();
    /// Some of the requests, with all that have this one's origin among them.
    std::span<Request> around(const Request& request);
    std::span<Request> all() { return requests_; }

private:
    u32 turnOf(const Request& request) const;

    std::vector<Request> requests_;
    u32 firstPlace_ = 0;
    bool isSorted_ = false;
};

/// How many requests in a row, from `first` on, are for one column. A very tall one is cut, so that several workers can
/// share it.
template <class Iterator>
std::size_t countColumn(const Iterator& first, const Iterator& end) {
    constexpr std::size_t kMostRequestsInColumn = 128;
    const auto isElsewhere = [&](const Request& other) {
        return other.origin[0] != first->origin[0] || other.origin[1] != first->origin[1];
    };
    return std::find_if(first, first + std::min<std::size_t>(end - first, kMostRequestsInColumn), isElsewhere) - first;
}

/// The square of the distance from the nearest point to a request's column, or to its whole square.
double distanceTo(const Focus& focus, const Request& request, bool toSquare = false);

} // namespace woglac::protocol
