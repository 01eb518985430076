// Snapshots, saves, reloads, the watcher and recordings.
#include "checks.h"

static const char first[] = "behavior: drifter\nvars: {x: 0, old: 1}\nupdate: x += random()\n";
static const char second[] =
    "behavior: drifter\nvars: {place: {default: 0, renamed_from: x}}\nupdate: place = -1\n";

static void snapshots_roll_back(void) {
    const Stage stage = stage_with(first, NULL), other = stage_with(first, NULL);
    formic_snapshot snapshot;
    size_t bytes;
    spawn(stage);
    OK(formic_snapshot_new(&snapshot));
    FAILS(formic_world_restore(stage.world, snapshot), FORMIC_FAILED, "empty");
    OK(formic_world_snapshot(stage.world, snapshot));
    const uint64_t before = hash(stage);
    tick(stage);
    CHECK(hash(stage) != before);
    OK(formic_world_restore(stage.world, snapshot));
    CHECK(hash(stage) == before);
    OK(formic_world_destroy(stage.world));
    FAILS(formic_world_restore(other.world, snapshot), FORMIC_FAILED, "another world");
    OK(formic_snapshot_size(snapshot, &bytes));
    CHECK(bytes > 0);
    OK(formic_snapshot_destroy(snapshot));
    OK(formic_world_destroy(other.world));
}

static void saves_open_in_another_world(void) {
    const Stage stage = stage_with(first, &(formic_world_options){.seed = 5}),
                later = stage_with(first, NULL);
    formic_migration migration;
    const void* data;
    size_t bytes;
    spawn(stage);
    OK(formic_world_save(stage.world, "quick.snap"));
    tick(stage);
    OK(formic_world_save_bytes(stage.world, &data, &bytes));

    OK(formic_world_load(later.world, "quick.snap", &migration));
    CHECK(hash(later) != hash(stage) && strstr(migration.message, "drifter") != NULL);
    tick(later);
    CHECK(hash(later) == hash(stage));
    tick(later);
    FAILS(formic_world_load_bytes(later.world, data, bytes - 1, NULL), FORMIC_FAILED, "cut short");
    FAILS(formic_world_load_bytes(later.world, NULL, 0, NULL), FORMIC_FAILED, "error");
    OK(formic_world_load_bytes(later.world, data, bytes, NULL));
    CHECK(hash(later) == hash(stage));
    FAILS(formic_world_save(stage.world, "no/such/folder.snap"), FORMIC_FAILED, "folder.snap");
    OK(formic_world_destroy(stage.world));
    OK(formic_world_destroy(later.world));
}

static const formic_change* change_of(const formic_migration* migration, const char* name) {
    uint32_t i = 0;
    while (i < migration->change_count && !equal(migration->changes[i].name, name)) ++i;
    CHECK(i < migration->change_count);
    return &migration->changes[i];
}

static void columns_outlive_a_reload(void) {
    const Stage stage = stage_with(first, NULL);
    const formic_agent agent = spawn(stage);
    const formic_program edited = compile(second);
    formic_column kept, gone;
    formic_migration migration;
    formic_value value;
    void* data;
    uint32_t rows;
    OK(formic_population_column(stage.cast, "x", FORMIC_TYPE_FLOAT, &kept));
    OK(formic_population_column(stage.cast, "old", FORMIC_TYPE_FLOAT, &gone));
    OK(formic_world_reload(stage.world, &edited, 1, &migration));
    OK(formic_program_destroy(edited));
    const formic_change* const renamed = change_of(&migration, "place");
    CHECK(renamed->part == FORMIC_PART_VARIABLE && renamed->fate == FORMIC_FATE_KEPT);
    CHECK(equal(renamed->behavior, "drifter") && equal(renamed->detail, "was 'x'"));
    CHECK(change_of(&migration, "old")->fate == FORMIC_FATE_DROPPED);
    tick(stage);
    OK(formic_column_get(kept, agent, &value));
    OK(formic_column_span(gone, &data, &rows));
    CHECK(value.as.real == -1 && rows == 0);
    FAILS(formic_column_set(gone, agent, &value), FORMIC_STALE_HANDLE, "no value");
    OK(formic_world_destroy(stage.world));
}

/// Polls until something comes of it.
static formic_status await(formic_watcher watcher, formic_migration* migration) {
    formic_status status = FORMIC_OK;
    formic_bool reloaded = 0;
    for (int polls = 0; status == FORMIC_OK && !reloaded; ++polls) {
        CHECK(polls < 10);
        status = formic_watcher_poll(watcher, &reloaded, migration);
    }
    return status;
}

static void the_watcher_follows_edits(void) {
    Stage stage;
    formic_program program;
    formic_watcher watcher;
    formic_migration migration;
    formic_bool reloaded = 1;
    write_file("drifter.yaml", first);
    OK(formic_load("drifter.yaml", &program));
    OK(formic_world_new(NULL, &stage.world));
    OK(formic_world_add(stage.world, program, &stage.cast));
    OK(formic_program_destroy(program));
    OK(formic_watcher_new(stage.world, &watcher));
    const formic_agent agent = spawn(stage);
    OK(formic_watcher_poll(watcher, &reloaded, NULL));
    CHECK(!reloaded);

    write_file("drifter.yaml", "behavior: drifter\nupdate: y = 1\n");
    FAILS(await(watcher, &migration), FORMIC_FAILED, "drifter.yaml:2:");
    write_file("drifter.yaml", second);
    OK(await(watcher, &migration));
    tick(stage);
    CHECK(change_of(&migration, "old")->fate == FORMIC_FATE_DROPPED &&
          get(stage, agent, "place").as.real == -1);

    OK(formic_world_destroy(stage.world));
    FAILS(formic_watcher_poll(watcher, &reloaded, NULL), FORMIC_STALE_HANDLE, "world has been destroyed");
    OK(formic_watcher_destroy(watcher));
    FAILS(formic_watcher_destroy(watcher), FORMIC_STALE_HANDLE, "watcher has been destroyed");
}

static long bytes_recorded(const formic_record_options* options) {
    const Stage stage = stage_with(first, NULL);
    OK(formic_population_create(stage.cast, 200, NULL));
    OK(formic_world_record(stage.world, "run.rec", options));
    for (int i = 0; i < 10; ++i) tick(stage);
    OK(formic_world_stop_recording(stage.world));
    FAILS(formic_world_stop_recording(stage.world), FORMIC_FAILED, "not being recorded");
    OK(formic_world_destroy(stage.world));
    FILE* const file = fopen("run.rec", "rb");
    CHECK(file != NULL && fseek(file, 0, SEEK_END) == 0);
    const long bytes = ftell(file);
    fclose(file);
    return bytes;
}

static void recordings_follow_their_options(void) {
    const long plain = bytes_recorded(NULL);
    CHECK(bytes_recorded(&(formic_record_options){0}) == plain);
    CHECK(bytes_recorded(&(formic_record_options){.keyframe_interval = 1}) > plain);
    CHECK(bytes_recorded(&(formic_record_options){.detailed_rows = -1}) < plain);
    CHECK(bytes_recorded(&(formic_record_options){.note = "The second level, with the lights off"}) > plain);
}

static void a_load_can_drop_a_population(void) {
    const Stage stage = stage_with(first, NULL), other = stage_with("behavior: horse\n", NULL);
    const formic_load_options dropping = {.size = sizeof dropping, .drop_unknown_populations = 1};
    const void* data;
    size_t bytes;
    formic_migration migration;
    spawn(stage);
    OK(formic_world_save(stage.world, "drifters.snap"));
    OK(formic_world_save_bytes(stage.world, &data, &bytes));
    FAILS(formic_world_load_with(other.world, "drifters.snap", NULL, NULL), FORMIC_FAILED, "drifter");
    FAILS(formic_world_load_with(other.world, "drifters.snap", &(formic_load_options){.reserved = {1}}, NULL),
          FORMIC_INVALID_ARGUMENT, "reserved");
    OK(formic_world_load_with(other.world, "drifters.snap", &dropping, NULL));
    OK(formic_world_load_bytes_with(other.world, data, bytes, &dropping, &migration));
    const formic_change last = migration.changes[migration.change_count - 1];
    CHECK(last.part == FORMIC_PART_BEHAVIOR && last.fate == FORMIC_FATE_DROPPED && last.agents == 1);
    OK(formic_world_destroy(stage.world));
    OK(formic_world_destroy(other.world));
}

static void count_calls(void* user, const formic_batch* batch) {
    *(uint32_t*)user += batch->count;
}

static void functions_are_bound_ahead_of_a_reload(void) {
    const Stage stage = stage_with(first, NULL);
    const formic_program edited = compile("behavior: drifter\nhost: {hum: {action: []}}\nupdate: hum()\n");
    uint32_t calls = 0;
    const formic_host_function hum = {.call = count_calls, .user = &calls};
    spawn(stage);
    FAILS(formic_population_bind_batch(stage.cast, "hum", &hum), FORMIC_FAILED, "prepare_for");
    FAILS(formic_world_reload(stage.world, &edited, 1, NULL), FORMIC_FAILED, "not bound");
    OK(formic_population_prepare_for(stage.cast, edited));
    OK(formic_population_bind_batch(stage.cast, "hum", &hum));
    OK(formic_world_reload(stage.world, &edited, 1, NULL));
    tick(stage);
    CHECK(calls == 1);
    OK(formic_program_destroy(edited));
    OK(formic_world_destroy(stage.world));
}

static void an_agent_can_be_restarted(void) {
    const Stage stage = stage_with(
        "vars: {lives: 0}\nenter: lives += 1\n"
        "states: {up: {transitions: [{after: 0.25s, to: down}]}, down: {final: true}}\n",
        NULL);
    const formic_agent agent = spawn(stage);
    tick(stage);
    CHECK(is_in(stage, agent, "down"));
    OK(formic_population_restart(stage.cast, agent));
    CHECK(is_in(stage, agent, "up") && get(stage, agent, "lives").as.real == 2);
    OK(formic_population_despawn(stage.cast, agent));
    FAILS(formic_population_restart(stage.cast, agent), FORMIC_STALE_HANDLE, "living");
    OK(formic_world_destroy(stage.world));
}

int main(void) {
    a_load_can_drop_a_population();
    functions_are_bound_ahead_of_a_reload();
    an_agent_can_be_restarted();
    snapshots_roll_back();
    saves_open_in_another_world();
    columns_outlive_a_reload();
    the_watcher_follows_edits();
    recordings_follow_their_options();
    return 0;
}
