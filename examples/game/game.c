// Writes two chunks of each of its worlds to a file, with libwoglac_runtime.
//   ./game SEED FILE

#include <woglac.h>

#include <stdio.h>
#include <stdlib.h>

extern const woglac_built woglac_built_island, woglac_built_moon;

static const woglac_block kBlocks[] = {{"block.rock", 2}, {"block.grass", 3}, {"block.water", 4}};

static void check(woglac_status status) {
    if (status != WOGLAC_OK) {
        fprintf(stderr, "%s\n", woglac_last_error());
        exit(EXIT_FAILURE);
    }
}

static void writeChunks(const woglac_built* built, int64_t seed, FILE* file) {
    const woglac_options options = {
        .size = sizeof options, .seed = seed, .mapping = kBlocks, .mapping_count = sizeof kBlocks / sizeof *kBlocks};
    woglac_world* world = NULL;
    const woglac_export* terrain = NULL;
    check(woglac_load(built, &options, &world));
    check(woglac_find_export(world, "resultBlock", &terrain));
    for (int z = 48; z <= 64; z += 16) {
        uint16_t ids[4096];
        check(woglac_generate(world, terrain, 0, 0, z, ids, sizeof ids));
        fwrite(ids, sizeof ids, 1, file);
    }
    woglac_world_free(world);
}

int main(int argc, char** argv) {
    if (argc != 3) {
        fputs("usage: game SEED FILE\n", stderr);
        return EXIT_FAILURE;
    }
    FILE* file = fopen(argv[2], "wb");
    if (file == NULL) {
        perror(argv[2]);
        return EXIT_FAILURE;
    }
    const int64_t seed = woglac_seed_from_text(argv[1]);
    writeChunks(&woglac_built_island, seed, file);
    writeChunks(&woglac_built_moon, seed, file);
    const bool hasFailed = ferror(file) != 0;
    return fclose(file) != 0 || hasFailed ? EXIT_FAILURE : EXIT_SUCCESS;
}
