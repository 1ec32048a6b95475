// Debian builds the static libpng for executables, where `stderr` lies at a fixed distance from the code. So the linker
// sends all uses of it in this library to a copy.

#include <cstdio>

extern "C" {
extern std::FILE* __real_stderr;
std::FILE* __wrap_stderr = __real_stderr;
}
