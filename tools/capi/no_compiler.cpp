// Takes the place of compile.cpp in libwoglac_runtime.

#include "tools/capi/boundary.h"

using namespace woglac::capi;

woglac_status woglac_compile(const woglac_options* /*options*/, woglac_world** world) {
    return guarded([&] {
        *required(world, "world") = nullptr;
        badArgument("libwoglac_runtime has no compiler; use woglac_load on a built world, or link libwoglac");
    });
}
