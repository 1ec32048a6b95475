// A host may call from the destructor of one of its globals, or from a thread that outlives `main`. So no global in the
// library is ever destroyed, LLVM's and ANTLR's included: the linker sends here the calls that would arrange it.

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): the linker chooses the name.
extern "C" int __wrap___cxa_atexit(void (* /*destroy*/)(void*), void* /*object*/, void* /*library*/) { return 0; }
