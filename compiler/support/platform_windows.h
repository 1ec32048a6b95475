#pragma once

// GCC takes the read of the thread's block for one through a null pointer.
#pragma GCC diagnostic ignored "-Warray-bounds"

#include <windows.h>

namespace woglac::platform {

/// Wine keeps a chain of its own handlers for each thread, and orders them among ours by their addresses. On a stack
/// that lies higher, its last resort would get every exception first. So each stack needs its own chain, which 64-bit
/// Windows itself ignores.
inline EXCEPTION_REGISTRATION_RECORD*& handlerChain() {
    return reinterpret_cast<NT_TIB*>(NtCurrentTeb())->ExceptionList;
}

inline EXCEPTION_REGISTRATION_RECORD* emptyChain() { return reinterpret_cast<EXCEPTION_REGISTRATION_RECORD*>(-1); }

} // namespace woglac::platform
