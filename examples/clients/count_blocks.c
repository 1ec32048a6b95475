// Counts the blocks of each kind around a world's origin, with libwoglac.
//   cc count_blocks.c $(pkg-config --cflags --libs woglac) -o count_blocks
//   ./count_blocks ../village.woglac 52

#include <woglac.h>

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

enum { kRadius = 64, kHeight = 256, kChunkSide = 16, kChunkCells = 4096 };

static void printWarning(void* context, const char* message) { fprintf(context, "%s\n", message); }

static void check(woglac_status status) {
    if (status != WOGLAC_OK) {
        fprintf(stderr, "%s\n", woglac_last_error());
        exit(EXIT_FAILURE);
    }
}

static bool parseSeed(const char* text, int64_t* seed) {
    char* end = NULL;
    errno = 0;
    *seed = strtoll(text, &end, 10);
    return errno == 0 && end != text && *end == '\0';
}

int main(int argc, char** argv) {
    woglac_options options = {.size = sizeof options};
    if (argc != 3 || !parseSeed(argv[2], &options.seed)) {
        fputs("usage: count_blocks SOURCE SEED\n", stderr);
        return EXIT_FAILURE;
    }
    const char* file = argv[1];
    options.files = &file;
    options.file_count = 1;
    options.flags = WOGLAC_AUTO_MAPPING;
    options.context = stderr;
    options.on_warning = printWarning;

    woglac_world* world = NULL;
    const woglac_export* terrain = NULL;
    check(woglac_compile(&options, &world));
    check(woglac_find_export(world, "resultBlock", &terrain));
    if (terrain->type != WOGLAC_TYPE_BLOCK) {
        fputs("resultBlock is not a Block\n", stderr);
        woglac_world_free(world);
        return EXIT_FAILURE;
    }

    // An export that does not vary along every axis has fewer records, each of which stands for many cells.
    const unsigned long cellsPerRecord = kChunkCells / terrain->record_count;
    static unsigned long counts[UINT16_MAX + 1];
    for (int x = -kRadius; x < kRadius; x += kChunkSide) {
        for (int y = -kRadius; y < kRadius; y += kChunkSide) {
            for (int z = 0; z < kHeight; z += kChunkSide) {
                uint16_t ids[kChunkCells];
                check(woglac_generate(world, terrain, x, y, z, ids, sizeof ids));
                for (uint32_t record = 0; record < terrain->record_count; ++record)
                    counts[ids[record]] += cellsPerRecord;
            }
        }
    }

    const woglac_block* block = NULL;
    for (size_t i = 0; (block = woglac_block_at(world, i)) != NULL; ++i)
        if (counts[block->id] > 0)
            printf("%s %lu\n", block->uid, counts[block->id]);
    woglac_world_free(world);
    return EXIT_SUCCESS;
}
