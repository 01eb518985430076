// Mistakes that a game can make. Each must give an error, and leave the world as it was.
#include "checks.h"

static const char bell[] =
    "behavior: bell\n"
    "params: {size: 1}\n"
    "globals: {wind: 0}\n"
    "vars: {pitch: 0}\n"
    "members: bell\n"
    "events: {strike: {force: float}}\n"
    "host: {ring: {action: []}, swing: {task: []}}\n"
    "enter: pitch = random(); ring()\n"
    "update: ring()\n"
    "exit: ring()\n"
    "tree: {task: swing()}\n";

/// One of everything, and room for every kind of result.
typedef struct Kit {
    Stage stage;
    formic_program program;
    formic_snapshot snapshot;
    formic_watcher watcher;
    formic_column column;
    formic_event_id event;
    formic_agent agent;
    int calls;

    formic_population population;
    formic_state_id state;
    formic_value value;
    formic_bool flag;
    formic_symbol symbol;
    formic_agent_status status;
    uint32_t count;
    uint64_t number;
    size_t bytes;
    double seconds;
    const char* text;
    const void* save;
    void* data;
    const formic_emission* emitted;
    const formic_log_line* logged;
    const formic_fault* faults;
    const formic_trace_entry* trace;
    const formic_dropped_message* dropped;
} Kit;

static void do_nothing(void* user, const formic_batch* batch) {
    (void)user, (void)batch;
}

static const formic_host_function action = {.call = do_nothing};
static const formic_task_handler task = {.start = do_nothing};

static void set_up(Kit* k, formic_callback callback) {
    const formic_host_function ring = {.call = callback, .user = k};
    const formic_task_handler swing = {.start = callback, .user = k, .save = callback, .load = callback};
    *k = (Kit){.stage = stage_with(bell, NULL), .program = compile(bell), .value = real(1)};
    OK(formic_snapshot_new(&k->snapshot));
    OK(formic_watcher_new(k->stage.world, &k->watcher));
    OK(formic_population_column(k->stage.cast, "pitch", FORMIC_TYPE_FLOAT, &k->column));
    OK(formic_population_bind_batch(k->stage.cast, "ring", &ring));
    OK(formic_population_bind_task(k->stage.cast, "swing", &swing));
    k->event = event(k->stage, "strike");
    k->agent = spawn(k->stage);
}

static void tear_down(const Kit* k) {
    OK(formic_world_destroy(k->stage.world));
    OK(formic_program_destroy(k->program));
    OK(formic_snapshot_destroy(k->snapshot));
    OK(formic_watcher_destroy(k->watcher));
}

/// Makes each call that a world's callbacks may not make.
static void calls_between_ticks_give(formic_status status, Kit* k) {
    const formic_world world = k->stage.world;
    const formic_population cast = k->stage.cast;
    const formic_status statuses[] = {
        formic_world_destroy(world),
        formic_world_tick(world, 1),
        formic_world_start(world),
        formic_world_add(world, k->program, &k->population),
        formic_world_transitions(world, &k->number),
        formic_world_hash(world, &k->number),
        formic_world_set_global(world, "wind", &k->value),
        formic_world_symbol(world, "word", &k->symbol),
        formic_world_set_tracing(world, 1),
        formic_world_emitted(world, &k->emitted, &k->count),
        formic_world_logged(world, &k->logged, &k->count),
        formic_world_faults(world, &k->faults, &k->count),
        formic_world_trace(world, &k->trace, &k->count),
        formic_world_dropped(world, &k->dropped, &k->count),
        formic_world_snapshot(world, k->snapshot),
        formic_world_restore(world, k->snapshot),
        formic_world_save(world, "never.snap"),
        formic_world_save_bytes(world, &k->save, &k->bytes),
        formic_world_load(world, "never.snap", NULL),
        formic_world_load_bytes(world, "", 1, NULL),
        formic_world_reload(world, &k->program, 1, NULL),
        formic_world_record(world, "never.rec", NULL),
        formic_world_stop_recording(world),
        formic_watcher_new(world, &k->watcher),
        formic_watcher_poll(k->watcher, &k->flag, NULL),
        formic_population_create(cast, 1, NULL),
        formic_population_reserve(cast, 1),
        formic_population_set_paused(cast, k->agent, 1),
        formic_population_set_tick_interval(cast, k->agent, 2),
        formic_population_set_param(cast, "size", &k->value),
        formic_population_set_param_items(cast, "size", &(formic_items){0}),
        formic_world_set_global_items(world, "wind", &(formic_items){0}),
        formic_population_event(cast, "strike", &k->event),
        formic_population_bind_batch(cast, "ring", &action),
        formic_population_bind_task(cast, "swing", &task),
    };
    for (size_t i = 0; i < sizeof statuses / sizeof *statuses; ++i) CHECK(statuses[i] == status);
}

/// Makes each call that takes a handle.
static void all_calls_give(formic_status status, Kit* k) {
    const formic_world world = k->stage.world;
    const formic_population cast = k->stage.cast;
    const formic_status statuses[] = {
        formic_program_name(k->program, &k->text),
        formic_program_destroy(k->program),
        formic_snapshot_size(k->snapshot, &k->bytes),
        formic_snapshot_destroy(k->snapshot),
        formic_watcher_destroy(k->watcher),
        formic_world_find(world, "bell", &k->population),
        formic_world_find_by_agent(world, k->agent, &k->population),
        formic_world_populations(world, NULL, 0, &k->count),
        formic_world_time(world, &k->seconds),
        formic_world_ticks(world, &k->number),
        formic_world_global(world, "wind", &k->value),
        formic_world_text(world, 0, &k->text),
        formic_world_join(world, k->agent, k->agent),
        formic_world_leave(world, k->agent),
        formic_world_leader(world, k->agent, &k->agent),
        formic_world_members(world, k->agent, NULL, 0, &k->count),
        formic_population_name(cast, &k->text),
        formic_population_spawn(cast, NULL, 0, NULL),
        formic_population_despawn(cast, k->agent),
        formic_population_size(cast, &k->count),
        formic_population_alive(cast, k->agent, &k->flag),
        formic_population_agent_at(cast, 0, &k->agent),
        formic_population_status(cast, k->agent, &k->status),
        formic_population_get(cast, k->agent, "pitch", &k->value),
        formic_population_set(cast, k->agent, "pitch", &k->value),
        formic_population_column(cast, "pitch", FORMIC_TYPE_FLOAT, &k->column),
        formic_population_state(cast, "any", &k->state),
        formic_population_path(cast, k->state, &k->text),
        formic_population_is_in(cast, k->agent, k->state, &k->flag),
        formic_population_active_states(cast, k->agent, NULL, 0, &k->count),
        formic_population_count_in(cast, k->state, &k->count),
        formic_population_send(cast, k->agent, k->event, NULL, 0, NULL),
        formic_population_broadcast(cast, k->event, NULL, 0, NULL),
        formic_population_cancel(cast, k->agent, k->event),
        formic_column_get(k->column, k->agent, &k->value),
        formic_column_set(k->column, k->agent, &k->value),
        formic_column_span(k->column, &k->data, &k->count),
    };
    for (size_t i = 0; i < sizeof statuses / sizeof *statuses; ++i) CHECK(statuses[i] == status);
    calls_between_ticks_give(status, k);
}

static void handles_lapse_for_good(void) {
    Kit old, fresh;
    set_up(&old, do_nothing);
    tear_down(&old);
    all_calls_give(FORMIC_STALE_HANDLE, &old);
    set_up(&fresh, do_nothing);
    all_calls_give(FORMIC_STALE_HANDLE, &old);

    const formic_world world = fresh.stage.world;
    FAILS(formic_world_add(world, old.program, &old.population), FORMIC_STALE_HANDLE, "program");
    FAILS(formic_world_reload(world, &old.program, 1, NULL), FORMIC_STALE_HANDLE, "program");
    FAILS(formic_world_snapshot(world, old.snapshot), FORMIC_STALE_HANDLE, "snapshot");
    FAILS(formic_world_restore(world, old.snapshot), FORMIC_STALE_HANDLE, "snapshot");

    Kit zeroed = {.value = real(1)};
    all_calls_give(FORMIC_INVALID_ARGUMENT, &zeroed);
    Kit mixed = {.stage = {{fresh.program.id}, {world.id}},
                 .program = {world.id},
                 .snapshot = {fresh.watcher.id},
                 .watcher = {fresh.snapshot.id},
                 .column = {fresh.stage.cast.id},
                 .value = real(1)};
    all_calls_give(FORMIC_INVALID_ARGUMENT, &mixed);
    for (int bit = 0; bit < 64; ++bit)
        CHECK(formic_world_tick((formic_world){world.id ^ UINT64_C(1) << bit}, 1) != FORMIC_OK);
    FAILS(formic_task_token_fail(&(formic_task_token){{0}}), FORMIC_INVALID_ARGUMENT, "handle");
    tear_down(&fresh);
}

static void meddle(void* user, const formic_batch* batch) {
    Kit* const k = user;
    calls_between_ticks_give(FORMIC_BUSY, k);
    OK(formic_column_get(k->column, batch->agents[0], &k->value));
    ++k->calls;
}

static void callbacks_cannot_pull_their_world_away(void) {
    Kit k;
    set_up(&k, meddle);
    CHECK(k.calls == 1);
    tick(k.stage);
    CHECK(k.calls == 3);
    OK(formic_world_save_bytes(k.stage.world, &k.save, &k.bytes));
    OK(formic_world_load_bytes(k.stage.world, k.save, k.bytes, NULL));
    CHECK(k.calls == 5);
    OK(formic_population_despawn(k.stage.cast, k.agent));
    OK(formic_population_create(k.stage.cast, 1, NULL));
    OK(formic_world_start(k.stage.world));
    CHECK(k.calls == 7);
    tear_down(&k);
}

static void null_pointers_are_refused(void) {
    Kit k;
    set_up(&k, do_nothing);
    const formic_world world = k.stage.world;
    const formic_population cast = k.stage.cast;
    const formic_named_value nameless = {NULL, real(1)};
    const char* const no_path = NULL;
    const uint64_t before = hash(k.stage);
    const formic_status statuses[] = {
        formic_error_diagnostics(NULL, &k.count),
        formic_load(NULL, &k.program),
        formic_load("bell.yaml", NULL),
        formic_load_all(NULL, 1, &k.program),
        formic_load_all(&no_path, 1, &k.program),
        formic_load_text(NULL, NULL, 0, &k.program),
        formic_load_text(&(formic_source_text){"a.yaml", NULL, 1}, NULL, 0, &k.program),
        formic_load_text(&(formic_source_text){NULL, "", 0}, NULL, 0, &k.program),
        formic_load_text(&(formic_source_text){"a.yaml", "", 0}, NULL, 1, &k.program),
        formic_program_name(k.program, NULL),
        formic_world_new(NULL, NULL),
        formic_world_add(world, k.program, NULL),
        formic_world_find(world, NULL, &k.population),
        formic_world_find(world, "bell", NULL),
        formic_world_find_by_agent(world, k.agent, NULL),
        formic_world_populations(world, NULL, 1, &k.count),
        formic_world_time(world, NULL),
        formic_world_ticks(world, NULL),
        formic_world_transitions(world, NULL),
        formic_world_hash(world, NULL),
        formic_world_set_global(world, NULL, &k.value),
        formic_world_set_global(world, "wind", NULL),
        formic_world_global(world, "wind", NULL),
        formic_symbol_of(NULL, &k.symbol),
        formic_world_symbol(world, "word", NULL),
        formic_world_text(world, 0, NULL),
        formic_world_leader(world, k.agent, NULL),
        formic_world_members(world, k.agent, NULL, 0, NULL),
        formic_world_emitted(world, NULL, &k.count),
        formic_world_faults(world, &k.faults, NULL),
        formic_world_save(world, NULL),
        formic_world_save_bytes(world, NULL, &k.bytes),
        formic_world_load(world, NULL, NULL),
        formic_world_load_bytes(world, NULL, 1, NULL),
        formic_world_reload(world, NULL, 1, NULL),
        formic_world_record(world, NULL, NULL),
        formic_population_name(cast, NULL),
        formic_population_spawn(cast, NULL, 1, NULL),
        formic_population_spawn(cast, &nameless, 1, NULL),
        formic_population_size(cast, NULL),
        formic_population_alive(cast, k.agent, NULL),
        formic_population_agent_at(cast, 0, NULL),
        formic_population_status(cast, k.agent, NULL),
        formic_population_get(cast, k.agent, NULL, &k.value),
        formic_population_get(cast, k.agent, "pitch", NULL),
        formic_population_set(cast, k.agent, "pitch", NULL),
        formic_population_set_param(cast, NULL, &k.value),
        formic_population_column(cast, NULL, FORMIC_TYPE_FLOAT, &k.column),
        formic_population_column(cast, "pitch", FORMIC_TYPE_FLOAT, NULL),
        formic_population_state(cast, NULL, &k.state),
        formic_population_path(cast, k.state, NULL),
        formic_population_is_in(cast, k.agent, k.state, NULL),
        formic_population_active_states(cast, k.agent, NULL, 1, &k.count),
        formic_population_count_in(cast, k.state, NULL),
        formic_population_event(cast, "strike", NULL),
        formic_population_send(cast, k.agent, k.event, NULL, 1, NULL),
        formic_population_broadcast(cast, k.event, &nameless, 1, NULL),
        formic_population_bind_batch(cast, NULL, &action),
        formic_population_bind_batch(cast, "ring", NULL),
        formic_population_bind_batch(cast, "ring", &(formic_host_function){0}),
        formic_population_bind_task(cast, "swing", NULL),
        formic_population_bind_task(cast, "swing", &(formic_task_handler){0}),
        formic_population_bind_task(cast, "swing",
                                    &(formic_task_handler){.start = meddle, .argument_count = 1}),
        formic_column_get(k.column, k.agent, NULL),
        formic_column_set(k.column, k.agent, NULL),
        formic_column_span(k.column, NULL, &k.count),
        formic_batch_fail(NULL, 0, ""),
        formic_task_token_succeed(NULL),
        formic_snapshot_new(NULL),
        formic_snapshot_size(k.snapshot, NULL),
        formic_watcher_new(world, NULL),
        formic_watcher_poll(k.watcher, NULL, NULL),
    };
    for (size_t i = 0; i < sizeof statuses / sizeof *statuses; ++i)
        CHECK(statuses[i] == FORMIC_INVALID_ARGUMENT);
    FAILS(formic_column_span(k.column, &k.data, NULL), FORMIC_INVALID_ARGUMENT, "'rows' is null");
    CHECK(hash(k.stage) == before && k.data == NULL);
    tear_down(&k);
}

static void wrong_types_and_dead_agents_are_refused(void) {
    Kit k;
    set_up(&k, do_nothing);
    const formic_population cast = k.stage.cast;
    const formic_agent dead = spawn(k.stage);
    const formic_named_value flag = {"force", {FORMIC_TYPE_BOOL, {.boolean = 1}}};
    OK(formic_population_despawn(cast, dead));
    const uint64_t before = hash(k.stage);
    FAILS(formic_population_column(cast, "pitch", FORMIC_TYPE_INT, &k.column), FORMIC_FAILED,
          "float, not int");
    FAILS(formic_population_column(cast, "pitch", 11, &k.column), FORMIC_INVALID_ARGUMENT,
          "11 is not the type");
    FAILS(formic_column_set(k.column, k.agent, &flag.value), FORMIC_FAILED, "float, not bool");
    FAILS(formic_column_set(k.column, k.agent, &(formic_value){0}), FORMIC_INVALID_ARGUMENT, "type");
    FAILS(formic_population_set(cast, k.agent, "pitch", &flag.value), FORMIC_FAILED, "float, not bool");
    FAILS(formic_population_get(cast, k.agent, "pich", &k.value), FORMIC_FAILED, "pitch");
    FAILS(formic_population_send(cast, k.agent, k.event, &flag, 1, NULL), FORMIC_FAILED, "float, not bool");
    FAILS(formic_population_broadcast(cast, (formic_event_id){999}, NULL, 0, NULL), FORMIC_FAILED, "event");
    FAILS(formic_population_create(cast, UINT32_MAX, NULL), FORMIC_FAILED, "at most");
    FAILS(formic_population_bind_task(cast, "ring", &task), FORMIC_FAILED, "not a task");
    FAILS(formic_population_bind_batch(cast, "ring", &(formic_host_function){.call = meddle, .threading = 2}),
          FORMIC_INVALID_ARGUMENT, "threading");
    FAILS(formic_population_bind_task(cast, "swing",
                                      &(formic_task_handler){.start = meddle, .data_bytes = 1025}),
          FORMIC_INVALID_ARGUMENT, "1,024");
    OK(formic_population_count_in(cast, (formic_state_id){UINT32_MAX}, &k.count));
    const formic_status statuses[] = {
        formic_population_despawn(cast, dead),
        formic_population_get(cast, dead, "pitch", &k.value),
        formic_population_set(cast, dead, "pitch", &k.value),
        formic_population_set_paused(cast, dead, 1),
        formic_column_get(k.column, dead, &k.value),
        formic_column_set(k.column, (formic_agent){UINT32_MAX, UINT32_MAX}, &k.value),
        formic_world_join(k.stage.world, k.agent, dead),
        formic_world_leave(k.stage.world, dead),
    };
    for (size_t i = 0; i < sizeof statuses / sizeof *statuses; ++i) CHECK(statuses[i] == FORMIC_STALE_HANDLE);
    CHECK(hash(k.stage) == before && k.count == 0);
    tear_down(&k);
}

// By now the main thread's thread-local objects are gone.
static void calls_work_as_the_process_ends(void) {
    CHECK(equal(formic_error_message(), ""));
    callbacks_cannot_pull_their_world_away();
}

int main(void) {
    CHECK(atexit(calls_work_as_the_process_ends) == 0);
    handles_lapse_for_good();
    callbacks_cannot_pull_their_world_away();
    null_pointers_are_refused();
    wrong_types_and_dead_agents_are_refused();
    return 0;
}
