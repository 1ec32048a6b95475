#include "tools/capi/boundary.h"

#include "compiler/support/per_thread.h"
#include "runtime/region/error.h"

namespace woglac::capi {
namespace {

constexpr const char* kOutOfMemory = "out of memory";

thread_local const char* lastError = "";

woglac_status report(woglac_status status, const char* message) noexcept {
    try {
        lastError = perThread<std::string>().assign(message).c_str();
    } catch (const std::exception&) {
        lastError = kOutOfMemory;
    }
    return status;
}

woglac_status statusOf(region::ErrorCode code) {
    switch (code) {
    case region::ErrorCode::InvalidArgument: return WOGLAC_ERROR_ARGUMENT;
    case region::ErrorCode::Locked: return WOGLAC_ERROR_LOCKED;
    default: return WOGLAC_ERROR_STORE;
    }
}

} // namespace

woglac_status reportException() noexcept {
    try {
        throw;
    } catch (const Refusal& refusal) {
        return report(refusal.status, refusal.what());
    } catch (const region::StoreError& error) {
        return report(statusOf(error.code), error.what());
    } catch (const std::bad_alloc&) {
        return report(WOGLAC_ERROR_MEMORY, kOutOfMemory);
    } catch (const std::exception& error) {
        return report(WOGLAC_ERROR_INTERNAL, error.what());
    } catch (...) {
        return report(WOGLAC_ERROR_INTERNAL, "a callback threw an exception");
    }
}

} // namespace woglac::capi

const char* woglac_last_error() { return woglac::capi::lastError; }

const char* woglac_version() { return WOGLAC_VERSION; }
