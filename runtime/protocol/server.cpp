#include "runtime/protocol/server.h"

#include "compiler/support/text.h"
#include "runtime/protocol/request_queue.h"
#include "runtime/world/thread_group.h"

#include <fmt/format.h>

namespace woglac::protocol {
namespace {

/// Replies go out together while more are coming, until there are this many or the coarse clock has moved.
constexpr std::size_t kFlushBytes = std::size_t{1} << 20;
/// A client that has a focus would rather not wait for so many.
constexpr std::size_t kFocusedFlushBytes = std::size_t{128} << 10;

constexpr std::size_t kLongestMessageBytes = 4096;

std::string describe(std::errc error) { return std::make_error_code(error).message(); }

/// A client that hangs up has lost interest, which is nobody's fault. What we cancelled has had its complaint.
bool isQuietEnd(std::errc error) {
    return error == std::errc::broken_pipe || error == std::errc::connection_reset ||
           error == std::errc::operation_canceled;
}

class Server {
public:
    Server(Generator& generator, const ServerOptions& options)
        : generator_(generator), options_(options), outlet_(options.splices),
          queue_(options.threads, options.groupsSquares, [this] { outlet_.hold(); }) {}

    bool run() {
        const auto giveUp = [this](const std::exception& failure) {
            complain(dynamic_cast<const std::bad_alloc*>(&failure) != nullptr ? "out of memory" : failure.what());
            outlet_.close(std::errc::operation_canceled);
            releaseOthers();
        };
        ThreadGroup threads(giveUp), courier(giveUp);
        threads.start(options_.threads,
                      [this] { generator_.withWorker({}, [this](engine::Worker& worker) { work(worker); }); });
        if (options_.save)
            threads.start(1, [this] { answerSaves(); });
        if (outlet_.lendsPages())
            courier.start(1, [this] { deliver(); });
        threads.runHere([this] { readRequests(); });
        queue_.close(!outlet_.isOpen());
        threads.join();
        outlet_.stopPosting();
        courier.join();

        if (!outlet_.isOpen() && !isQuietEnd(outlet_.error()))
            complain("cannot write replies: " + describe(outlet_.error()));
        return !hasComplained_;
    }

private:
    void complain(std::string_view message) {
        hasComplained_ = true;
        options_.complain(message);
    }

    /// Once nothing more can be sent, no thread may be left waiting for input, or for another's replies.
    void releaseOthers() {
        queue_.close(true);
        input_.cancel();
    }

    /// Complains, and gives what the client is to be told.
    std::string refuse(u64 lineNumber, std::string_view why) {
        std::string message = shortened(why, kLongestMessageBytes);
        std::ranges::replace(message, '\n', ' ');
        complain(fmt::format("request on line {}: {}", lineNumber, message));
        return options_.errorReplies ? fmt::format("error {} {}\n", lineNumber, message) : "";
    }

    void readRequests() {
        Batch batch;
        const auto submit = [&] {
            queue_.add(batch);
            batch.requests.clear();
            batch.messages.clear();
            batch.infos = 0;
        };
        u64 lineNumber = 0;
        LineSplitter splitter;
        std::optional<Edit> edit;
        std::string payload;
        const Overloaded obey{
            [&](BlankLine) {},
            [&](const Request& request) { batch.requests.push_back(request); },
            [&](InfoRequest) { ++batch.infos; },
            [&](const BadRequest& bad) {
                batch.messages += refuse(lineNumber, bad.message);
                splitter.expectPayload(bad.payloadBytes);
            },
            [&](const Edit& announced) { splitter.expectPayload(edit.emplace(announced).payloadBytes); },
            [&](SaveRequest) {
                if (!options_.save) {
                    batch.messages += refuse(lineNumber, "there is no store to save; name one with --store");
                    return;
                }
                submit();
                queue_.addSave(lineNumber);
            },
            [&](const Focus& focus) { queue_.setFocus(focus); },
            [&](const Cancel& cancel) {
                submit();
                queue_.cancel(cancel);
            },
        };
        const auto onLine = [&](std::string_view text) {
            ++lineNumber;
            std::visit(obey, parseLine(text, generator_.outputs()));
        };
        // An edit is made before any later line is read, so that all later requests see it.
        const auto onPayload = [&](std::string_view piece) {
            if (edit && payload.append(piece).size() == edit->payloadBytes) {
                batch.messages += apply(*edit, payload, lineNumber);
                edit.reset();
                payload.clear();
            }
        };

        std::vector<char> buffer(64 << 10);
        while (outlet_.isOpen()) {
            const auto [bytes, error] = input_.read(buffer);
            if (error == std::errc::broken_pipe || error == std::errc::operation_canceled)
                return outlet_.close(error);
            if (error != std::errc{})
                complain("cannot read requests: " + describe(error));
            if (bytes == 0) {
                splitter.finish(onLine);
                if (edit)
                    batch.messages +=
                        refuse(lineNumber, fmt::format("the input ends after {} of the payload's {} bytes",
                                                       payload.size(), edit->payloadBytes));
                return submit();
            }
            splitter.feed({buffer.data(), bytes}, onLine, onPayload);
            submit();
        }
    }

    /// Gives what the client is to be told.
    std::string apply(const Edit& edit, std::string_view payload, u64 lineNumber) {
        if (!options_.edit)
            return refuse(lineNumber, "there is no store to keep the chunk; name one with --store");
        try {
            options_.edit(generator_.outputs()[edit.output], edit.origin, std::as_bytes(std::span(payload)));
            return {};
        } catch (const std::runtime_error& error) {
            return refuse(lineNumber, fmt::format("cannot keep the chunk: {}", error.what()));
        }
    }

    const std::string& info() {
        std::call_once(described_, [this] {
            const std::string json = options_.describe();
            info_ = fmt::format("info {}\n{}", json.size(), json);
        });
        return info_;
    }

    void deliver() {
        outlet_.deliver();
        releaseOthers();
    }

    /// Saves have a thread of their own, so that neither reading nor answering ever waits for the disk.
    void answerSaves() {
        ReplyBuffer replies(outlet_);
        while (outlet_.isOpen()) {
            const std::vector<u64> lineNumbers = queue_.takeSaves();
            if (lineNumbers.empty())
                return;
            const std::optional<std::string> failure = trySave();
            for (const u64 lineNumber : lineNumbers)
                replies.addText(failure ? refuse(lineNumber, *failure) : "saved\n");
            replies.flush();
        }
        releaseOthers();
    }

    std::optional<std::string> trySave() const {
        try {
            options_.save();
            return std::nullopt;
        } catch (const std::exception& error) {
            return fmt::format("cannot save: {}", error.what());
        }
    }

    void work(engine::Worker& worker) {
        const unsigned number = workersStarted_.fetch_add(1);
        ReplyBuffer replies(outlet_);
        Replier replier(generator_, worker, replies, options_.produce, options_.compactReplies);
        std::chrono::nanoseconds sentAt = platform::coarseTime();
        std::vector<u64> answered;
        const auto noteSent = [&] {
            if (!answered.empty())
                queue_.retire(answered);
            answered.clear();
            sentAt = platform::coarseTime();
        };

        Batch batch;
        while (outlet_.isOpen()) {
            if (!queue_.take(number, batch, false)) {
                // The client may send nothing more until it has these replies.
                replies.flush();
                noteSent();
                if (!outlet_.isOpen())
                    break;
                if (!queue_.take(number, batch, true))
                    return;
            }
            const auto postIfDue = [&] {
                const bool isFull = replies.bytesWaiting() >= (batch.isFocused ? kFocusedFlushBytes : kFlushBytes);
                if (!batch.isUrgent && (isFull || platform::coarseTime() != sentAt)) {
                    replies.post();
                    noteSent();
                }
            };
            if (batch.isUrgent)
                replies.post();
            replies.addText(batch.messages);
            for (u64 i = 0; i < batch.infos && outlet_.isOpen(); ++i)
                replies.addText(info());
            if (!batch.requests.empty() && !batch.isCancelled)
                generator_.engine(batch.requests[0].options.detail().variant())
                    .code()
                    .expect(batch.takenBefore, batch.waitingAfter);
            for (std::size_t i = 0; i < batch.requests.size() && outlet_.isOpen(); ++i) {
                if (batch.isCancelled)
                    replier.answerCancelled(batch.requests[i]);
                else
                    replier.answer(batch.requests[i]);
                postIfDue();
            }
            if (!batch.requests.empty())
                answered.push_back(batch.ticket);
            if (batch.isUrgent)
                replies.postUrgent();
        }
        releaseOthers();
    }

    Generator& generator_;
    const ServerOptions& options_;
    Outlet outlet_;
    RequestQueue queue_;
    std::once_flag described_;
    std::string info_;
    platform::InputReader input_;
    std::atomic<unsigned> workersStarted_ = 0;
    std::atomic<bool> hasComplained_ = false;
};

} // namespace

bool serve(Generator& generator, const ServerOptions& options) { return Server(generator, options).run(); }

} // namespace woglac::protocol
