// The linker takes this from the server's archive unless the program has a `main` of its own.

#include "tools/cli/woglac_server.h"

extern "C" const woglac_built woglac_built_world;

int main(int argc, char** argv) { return woglac_serve(&woglac_built_world, argc, argv); }
