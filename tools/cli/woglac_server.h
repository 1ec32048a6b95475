/// libwoglac_server serves a built world on stdin and stdout, with the executable's flags. It has a `main` for the
/// world `woglac_built_world`. This header is for a program that has its own, as to choose among several.
#ifndef WOGLAC_SERVER_H
#define WOGLAC_SERVER_H

#ifdef __cplusplus
extern "C" {
#endif

struct woglac_built;

/// Ends the process when it is done. On Windows, it takes the arguments from the system, which has them in Unicode.
int woglac_serve(const struct woglac_built* built, int argc, char** argv);

#ifdef __cplusplus
}
#endif

#endif
