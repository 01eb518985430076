// Saving, removing and loading a group of agents.
#include "checks.h"

static const char wolf[] =
    "behavior: wolf\nvars: {prey: agent, mate: agent, roll: 0}\nhost: {stalk: {task: [agent]}}\n"
    "update: roll = random()\ntree: {task: stalk(mate)}\n";

static formic_world stalking_in;
static formic_agent stalked;
static int halts;

static void start_stalking(void* user, const formic_batch* batch) {
    (void)user;
    for (uint32_t i = 0; i < batch->count; ++i)
        *(formic_agent*)batch->tasks[i].data = ((const formic_agent*)batch->arguments[0])[i];
}

static void halt_stalking(void* user, const formic_batch* batch) {
    (void)user;
    halts += (int)batch->count;
}

static void load_stalking(void* user, const formic_batch* batch) {
    (void)user;
    OK(formic_world_relocated(stalking_in, *(formic_agent*)batch->tasks[0].data, &stalked));
    FAILS(formic_world_remove_group(stalking_in, NULL, 0), FORMIC_BUSY, "callbacks");
}

static Stage forest(void) {
    static const formic_type arguments[] = {FORMIC_TYPE_AGENT};
    const formic_task_handler stalk = {.start = start_stalking,
                                       .arguments = arguments,
                                       .argument_count = 1,
                                       .data_bytes = sizeof(formic_agent),
                                       .halt = halt_stalking,
                                       .load = load_stalking};
    const Stage stage = stage_with(wolf, NULL);
    OK(formic_population_bind_task(stage.cast, "stalk", &stalk));
    stalking_in = stage.world;
    return stage;
}

static void point(Stage stage, formic_agent agent, const char* name, formic_agent at) {
    OK(formic_population_set(stage.cast, agent, name, &(formic_value){FORMIC_TYPE_AGENT, {.agent = at}}));
}

static void a_group_goes_out_and_comes_back(void) {
    const Stage stage = forest();
    const formic_agent hero = spawn(stage), pack[] = {spawn(stage), spawn(stage)};
    formic_loaded_group loaded;
    const void* data;
    size_t bytes;
    point(stage, pack[0], "prey", hero);
    point(stage, pack[1], "mate", pack[0]);
    tick(stage);
    OK(formic_world_save_group(stage.world, pack, 2, &hero, 1, &data, &bytes));
    OK(formic_world_remove_group(stage.world, pack, 2));
    CHECK(halts == 2);
    FAILS(formic_world_remove_group(stage.world, pack, 2), FORMIC_STALE_HANDLE, "not alive");
    FAILS(formic_world_save_group(stage.world, pack, 2, NULL, 0, &data, &bytes), FORMIC_STALE_HANDLE,
          "not alive");

    formic_group_options options = {.outsiders = &hero, .outsider_count = 1};
    FAILS(formic_world_load_group(stage.world, data, bytes, NULL, &loaded), FORMIC_FAILED, "1 outsider");
    FAILS(formic_world_load_group(stage.world, data, bytes - 1, &options, NULL), FORMIC_FAILED, "cut short");
    OK(formic_world_load_group(stage.world, data, bytes, &options, &loaded));
    CHECK(loaded.count == 2 && same(loaded.before[1], pack[1]) && !same(loaded.agents[1], pack[1]));
    CHECK(strstr(loaded.migration.message, "wolf: kept 3 variables") != NULL);
    const formic_agent first = loaded.agents[0];
    CHECK(same(get(stage, first, "prey").as.agent, hero));
    CHECK(same(get(stage, loaded.agents[1], "mate").as.agent, first) && same(stalked, first));

    options.reseed = 1;
    OK(formic_world_load_group(stage.world, data, bytes, &options, &loaded));
    tick(stage);
    CHECK(get(stage, loaded.agents[0], "roll").as.real != get(stage, first, "roll").as.real);
    OK(formic_world_destroy(stage.world));
}

static void bad_arguments_are_refused(void) {
    const Stage stage = forest();
    const formic_agent one = spawn(stage), twice[] = {one, one};
    const void* data;
    size_t bytes;
    FAILS(formic_world_remove_group(stage.world, twice, 2), FORMIC_FAILED, "twice");
    FAILS(formic_world_remove_group(stage.world, NULL, 1), FORMIC_INVALID_ARGUMENT, "agents");
    FAILS(formic_world_save_group(stage.world, twice, 1, NULL, 1, &data, &bytes), FORMIC_INVALID_ARGUMENT,
          "outsiders");
    OK(formic_world_save_group(stage.world, twice, 1, NULL, 0, &data, &bytes));
    FAILS(formic_world_load_group(stage.world, data, bytes, &(formic_group_options){.reserved = {1}}, NULL),
          FORMIC_INVALID_ARGUMENT, "reserved");
    FAILS(formic_world_relocated(stage.world, twice[0], NULL), FORMIC_INVALID_ARGUMENT, "agent");
    OK(formic_world_destroy(stage.world));
}

int main(void) {
    a_group_goes_out_and_comes_back();
    bad_arguments_are_refused();
    return 0;
}
