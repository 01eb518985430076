// Structs that begin with their size, as older and newer headers would lay them out.
#include "checks.h"

static float first_random_number(const void* options) {
    const Stage stage = stage_with("behavior: die\nvars: {x: 0}\nenter: x = random()\n", options);
    const float number = get(stage, spawn(stage), "x").as.real;
    OK(formic_world_destroy(stage.world));
    return number;
}

static void* never_allocate(void* user, size_t bytes, size_t alignment) {
    (void)user, (void)bytes, (void)alignment;
    abort();
}

int main(void) {
    const float by_default = first_random_number(NULL);
    const float seeded =
        first_random_number(&(formic_world_options){sizeof(formic_world_options), .seed = 9});
    CHECK(seeded != by_default);
    CHECK(first_random_number(&(formic_world_options){0}) == by_default);
    CHECK(first_random_number(&(formic_world_options){.seed = 9}) == seeded);

    const struct {
        size_t size;
        uint64_t seed;
    } older = {sizeof older, 9};
    CHECK(first_random_number(&older) == seeded);
    formic_world_options options = {older.size, 9, .allocator = {.allocate = never_allocate}};
    CHECK(first_random_number(&options) == seeded);

    formic_world world;
    options.size = sizeof options;
    FAILS(formic_world_new(&options, &world), FORMIC_INVALID_ARGUMENT, "deallocate");
    options.size = 13;
    FAILS(formic_world_new(&options, &world), FORMIC_INVALID_ARGUMENT, "'size' is 13");
    options.size = 0xCDCDCDC8;
    FAILS(formic_world_new(&options, &world), FORMIC_INVALID_ARGUMENT, "'size'");

    struct {
        formic_world_options known;
        uint64_t added;
    } newer = {{sizeof newer, .seed = 9}, 0};
    CHECK(first_random_number(&newer) == seeded);
    newer.added = 1;
    FAILS(formic_world_new(&newer.known, &world), FORMIC_INVALID_ARGUMENT, "sets a field");
    return 0;
}
