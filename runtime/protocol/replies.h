#pragma once

#include "runtime/protocol/outlet.h"
#include "runtime/protocol/request.h"

namespace woglac::protocol {

/// Gets a plain chunk in some other way than by generating it. `payload` has room for 4096 values.
using Produce = std::function<ir::Produced(engine::Worker&, const ir::Output&, Int3 origin, std::byte* payload)>;

/// Writes the reply to each kind of request, for one thread.
class Replier {
public:
    /// `worker` is one of the generator's plain engine, and `produce` may be empty.
    Replier(Generator& generator, engine::Worker& worker, ReplyBuffer& replies, const Produce& produce, bool isCompact)
        : generator_(generator), worker_(worker), replies_(replies), produce_(produce), isCompact_(isCompact) {}

    void answer(const Request& request);
    void answerCancelled(const Request& request);

private:
    ir::Produced produce(const Request& request, std::byte* payload);
    void answerData(const Request& request);
    void answerSurface(const Request& request, i32 highest);
    void answerStructures(const Request& request, Request::Structures reach);

    Generator& generator_;
    engine::Worker& worker_;
    ReplyBuffer& replies_;
    const Produce& produce_;
    bool isCompact_;
};

} // namespace woglac::protocol
