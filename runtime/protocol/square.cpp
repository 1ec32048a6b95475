#include "runtime/protocol/square.h"

#include <numeric>

namespace woglac::protocol {
namespace {

constexpr u32 kSide = 16;
/// So few are searched one by one, which leaves the square open.
constexpr std::size_t kFewRequests = 256;

u32 widthOf(const Request& request, bool ofSquare) {
    return (ofSquare ? kSide : 1) * kChunkSide << request.options.stepBits;
}

u32 placeOf(const Request& request) {
    const auto along = [&](int axis) {
        return static_cast<u32>(request.origin[axis]) / kChunkSide >> request.options.stepBits;
    };
    return along(0) % kSide + along(1) % kSide * kSide;
}

i32 heightOf(const Request& request) { return request.origin[2]; }

} // namespace

u64 Square::keyOf(const Request& request, bool groups) {
    const auto along = [&](int axis) {
        return static_cast<u32>(request.origin[axis]) & (0 - widthOf(request, groups));
    };
    // The low four bits are free. Structures start anywhere, so they keep to themselves.
    const bool isRectangle = std::holds_alternative<Request::Structures>(request.kind);
    return u64{along(0)} << 32 | along(1) | (isRectangle ? 15 : request.options.stepBits);
}

u32 Square::turnOf(const Request& request) const { return (placeOf(request) - firstPlace_) % (kSide * kSide); }

/// A counting sort: comparing would cost as much as an empty chunk.
std::span<Request> Square::sorted() {
    if (std::exchange(isSorted_, true) || requests_.size() == 1)
        return requests_;
    firstPlace_ = placeOf(requests_.front());
    std::array<std::size_t, std::size_t{kSide} * kSide> ends{};
    for (const Request& request : requests_)
        ++ends[turnOf(request)];
    std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), std::size_t{0});
    std::vector<Request> inRows(requests_.size());
    for (const Request& request : requests_)
        inRows[ends[turnOf(request)]++] = request;
    requests_ = std::move(inRows);

    std::size_t start = 0;
    for (const std::size_t end : ends) {
        const std::span column = std::span(requests_).subspan(start, end - start);
        if (!std::ranges::is_sorted(column, {}, heightOf))
            std::ranges::sort(column, {}, heightOf);
        start = end;
    }
    return requests_;
}

std::span<Request> Square::around(const Request& request) {
    if (requests_.size() <= kFewRequests)
        return requests_;
    const std::span<Request> all = sorted();
    const auto rank = [this](const Request& other) { return std::pair(turnOf(other), heightOf(other)); };
    const auto [first, last] = std::ranges::equal_range(all, rank(request), {}, rank);
    return {first, last};
}

double distanceTo(const Focus& focus, const Request& request, bool toSquare) {
    const auto width = static_cast<i32>(widthOf(request, toSquare));
    double nearest = INFINITY;
    for (const std::array<i32, 2>& point : focus.points) {
        const auto gap = [&](int axis) {
            const i32 low = request.origin[axis] & -width;
            return static_cast<double>(point[axis]) - std::clamp(point[axis], low, low + (width - 1));
        };
        nearest = std::min(nearest, gap(0) * gap(0) + gap(1) * gap(1));
    }
    return nearest;
}

} // namespace woglac::protocol
