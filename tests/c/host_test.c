// What a game lends to a world: queries, actions, tasks, threads and memory.
#include <pthread.h>

#include "checks.h"

static const char scout[] =
    "behavior: scout\n"
    "inputs: {dist: 100}\n"
    "vars: {seen: false, hidden: false, cover: vec3}\n"
    "host:\n"
    "  can_see: {query: [float], returns: bool}\n"
    "  find_cover: {query: [bool, vec2], returns: vec3}\n"
    "update: seen = can_see(dist); hidden = not seen; cover = find_cover(seen, vec2(dist, 2))\n";

static const char walker[] =
    "behavior: walker\n"
    "events: {stun: , wake: , stop: }\n"
    "host: {walk_to: {task: [vec2]}}\n"
    "on: {stop: stopped}\n"
    "transitions: [{on: stun, push: stunned}]\n"
    "states:\n"
    "  walking:\n"
    "    tree: {task: 'walk_to(vec2(3, 4))'}\n"
    "    on: {done: arrived, failed: lost}\n"
    "  stunned: {transitions: [{on: wake, pop: true}]}\n"
    "  arrived:\n"
    "  lost:\n"
    "  stopped:\n";

static void can_see(void* user, const formic_batch* batch) {
    const float* const dist = batch->arguments[0];
    formic_bool* const seen = batch->results;
    for (uint32_t i = 0; i < batch->count; ++i) seen[i] = dist[i] < *(float*)user ? 6 : 0;
}

static void find_cover(void* user, const formic_batch* batch) {
    const formic_bool* const seen = batch->arguments[0];
    const formic_vec2* const place = batch->arguments[1];
    formic_vec3* const cover = batch->results;
    CHECK(user == NULL && batch->tasks == NULL);
    for (uint32_t i = 0; i < batch->count; ++i)
        cover[i] = (formic_vec3){place[i].x + place[i].y, seen[i], (float)batch->agents[i].row};
}

static Stage stage_scouts(const formic_world_options* options) {
    static float sight = 40;
    const Stage stage = stage_with(scout, options);
    const formic_type distance[] = {FORMIC_TYPE_FLOAT}, situation[] = {FORMIC_TYPE_BOOL, FORMIC_TYPE_VEC2};
    formic_host_function function = {.size = sizeof function,
                                     .call = can_see,
                                     .user = &sight,
                                     .arguments = distance,
                                     .argument_count = 1,
                                     .result = FORMIC_TYPE_BOOL,
                                     .threading = FORMIC_THREAD_SAFE};
    OK(formic_population_bind_batch(stage.cast, "can_see", &function));
    FAILS(formic_population_spawn(stage.cast, NULL, 0, NULL), FORMIC_FAILED, "find_cover");
    FAILS(formic_population_bind_batch(stage.cast, "find_cover", &function), FORMIC_FAILED, "vec2");
    function = (formic_host_function){sizeof function,  find_cover,         NULL, situation, 2,
                                      FORMIC_TYPE_VEC3, FORMIC_THREAD_SAFE, 0};
    OK(formic_population_bind_batch(stage.cast, "find_cover", &function));
    return stage;
}

static void queries_take_and_give_arrays(void) {
    const Stage stage = stage_scouts(NULL);
    const formic_agent far = spawn(stage), near = spawn(stage);
    const formic_value ten = real(10);
    OK(formic_population_set(stage.cast, near, "dist", &ten));
    tick(stage);
    const formic_vec3 cover = get(stage, near, "cover").as.vec3;
    CHECK(get(stage, near, "seen").as.boolean == 1 && get(stage, near, "hidden").as.boolean == 0);
    CHECK(get(stage, far, "hidden").as.boolean == 1 && cover.x == 12 && cover.y == 1 && cover.z == 1);
    OK(formic_world_destroy(stage.world));
}

static void split(void* user, const formic_batch* batch) {
    const Stage* const stage = user;
    for (uint32_t i = 0; i < batch->count; ++i) {
        CHECK(get(*stage, batch->agents[i], "age").as.real == 1);
        OK(formic_population_despawn(stage->cast, batch->agents[i]));
        for (int half = 0; half < 2; ++half) OK(formic_population_spawn(stage->cast, NULL, 0, NULL));
    }
}

static void actions_spawn_and_despawn(formic_threading threading) {
    const formic_world_options options = {.size = sizeof options, .threads = 2};
    Stage stage = stage_with(
        "behavior: cell\nvars: {age: 0}\nhost: {split: {action: []}}\nupdate: age += 1; split()\n", &options);
    const formic_host_function action = {.call = split, .user = &stage, .threading = threading};
    uint32_t size;
    OK(formic_population_bind_batch(stage.cast, "split", &action));
    OK(formic_population_create(stage.cast, 17000, NULL));
    tick(stage);
    OK(formic_population_size(stage.cast, &size));
    CHECK(size == 34000);
    OK(formic_world_destroy(stage.world));
}

static void jam(void* user, const formic_batch* batch) {
    *(formic_batch*)user = *batch;
    FAILS(formic_batch_fail(batch, batch->count, "jammed"), FORMIC_INVALID_ARGUMENT, "no agent 2");
    FAILS(formic_batch_fail(batch, 0, NULL), FORMIC_INVALID_ARGUMENT, "null");
    OK(formic_batch_fail(batch, 1, "the gun has jammed"));
}

static void a_callback_can_fault_an_agent(void) {
    const Stage stage = stage_with(
        "behavior: gunner\nvars: {shots: 0}\nhost: {fire: {action: []}}\nupdate: fire(); shots += 1\n", NULL);
    formic_batch kept;
    const formic_fault* faults;
    uint32_t count;
    OK(formic_population_bind_batch(stage.cast, "fire", &(formic_host_function){.call = jam, .user = &kept}));
    const formic_agent lucky = spawn(stage), unlucky = spawn(stage);
    FAILS(formic_world_tick(stage.world, 1), FORMIC_FAULTED, "the gun has jammed");
    OK(formic_world_faults(stage.world, &faults, &count));
    CHECK(count == 1 && same(faults->agent, unlucky) && faults->diagnostic.line == 3);
    CHECK(get(stage, lucky, "shots").as.real == 1);
    FAILS(formic_batch_fail(&kept, 0, "too late"), FORMIC_STALE_HANDLE, "batch");
    OK(formic_world_destroy(stage.world));
}

typedef struct Trip {
    double seconds;
    float distance;
} Trip;

typedef struct Diary {
    char calls[32];
    formic_task_token token;
    double arrival;  ///< When `update` ends a walk.
} Diary;

static Trip* note(void* user, const formic_batch* batch, char call) {
    Diary* const diary = user;
    CHECK(batch->count == 1 && batch->results == NULL);
    diary->calls[strlen(diary->calls)] = call;
    diary->token = batch->tasks->token;
    return batch->tasks->data;
}

static void start(void* user, const formic_batch* batch) {
    Trip* const trip = note(user, batch, 'b');
    CHECK(trip->seconds == 0 && trip->distance == 0);
    trip->distance = ((const formic_vec2*)batch->arguments[0])->y;
}

static void update(void* user, const formic_batch* batch) {
    Trip* const trip = note(user, batch, 'u');
    CHECK(trip->distance == 4);
    trip->seconds += batch->tasks->dt;
    if (trip->seconds == ((Diary*)user)->arrival) batch->tasks->result = FORMIC_TASK_SUCCESS;
}

static void halt(void* user, const formic_batch* batch) {
    note(user, batch, 'h');
}

static void suspend(void* user, const formic_batch* batch) {
    note(user, batch, 's');
}

static void resume(void* user, const formic_batch* batch) {
    note(user, batch, 'r');
}

static void save(void* user, const formic_batch* batch) {
    note(user, batch, 'S')->distance *= -1;
}

static void load(void* user, const formic_batch* batch) {
    note(user, batch, 'L')->distance *= -1;
}

static Stage stage_walkers(Diary* diary) {
    const Stage stage = stage_with(walker, NULL);
    const formic_type place = FORMIC_TYPE_VEC2;
    const formic_task_handler handler = {
        sizeof handler, start,   diary,  &place, 1,   FORMIC_CALLING_THREAD, sizeof(Trip), update,
        halt,           suspend, resume, save,   load};
    OK(formic_population_bind_task(stage.cast, "walk_to", &handler));
    return stage;
}

static void tell(Stage stage, formic_agent agent, const char* name) {
    OK(formic_population_send(stage.cast, agent, event(stage, name), NULL, 0, NULL));
    tick(stage);
}

static void tasks_go_through_their_phases(void) {
    Diary diary = {.arrival = 0.75};
    const Stage stage = stage_walkers(&diary);
    formic_agent agent = spawn(stage);
    tick(stage);
    tick(stage);
    tell(stage, agent, "stun");
    tell(stage, agent, "wake");
    tell(stage, agent, "stop");
    OK(formic_task_token_succeed(&diary.token));
    tick(stage);
    CHECK(equal(diary.calls, "busruh") && is_in(stage, agent, "stopped"));

    agent = spawn(stage);
    for (int i = 0; i < 4; ++i) tick(stage);
    CHECK(equal(diary.calls, "busruhbuuu") && is_in(stage, agent, "arrived"));
    OK(formic_world_destroy(stage.world));
}

static void* give_up(void* token) {
    OK(formic_task_token_fail(token));
    return NULL;
}

static void tokens_work_from_any_thread_until_a_load(void) {
    Diary diary = {.arrival = 100};
    const Stage stage = stage_walkers(&diary);
    const formic_agent agent = spawn(stage);
    const void* data;
    size_t bytes;
    pthread_t thread;
    tick(stage);
    const formic_task_token early = diary.token;
    OK(formic_world_save_bytes(stage.world, &data, &bytes));
    CHECK(pthread_create(&thread, NULL, give_up, &diary.token) == 0 && pthread_join(thread, NULL) == 0);
    tick(stage);
    CHECK(is_in(stage, agent, "lost"));

    OK(formic_world_load_bytes(stage.world, data, bytes, NULL));
    OK(formic_task_token_fail(&early));
    tick(stage);
    CHECK(equal(diary.calls, "bSLu") && is_in(stage, agent, "walking"));
    OK(formic_task_token_succeed(&diary.token));
    tick(stage);
    CHECK(is_in(stage, agent, "arrived"));
    OK(formic_world_destroy(stage.world));
    FAILS(formic_task_token_succeed(&diary.token), FORMIC_STALE_HANDLE, "destroyed");
}

static void start_over(void* user, const formic_batch* batch) {
    note(user, batch, 'L');
    batch->tasks->result = FORMIC_TASK_RESTART;
}

static void refuse(void* user, const formic_batch* batch) {
    note(user, batch, '!');
    OK(formic_batch_fail(batch, 0, "no room"));
}

static Stage stage_a_walk(Diary* diary, formic_task_handler handler) {
    const Stage stage = stage_with(walker, NULL);
    const formic_type place = FORMIC_TYPE_VEC2;
    handler.start = start;
    handler.user = diary;
    handler.arguments = &place;
    handler.argument_count = 1;
    handler.data_bytes = sizeof(Trip);
    OK(formic_population_bind_task(stage.cast, "walk_to", &handler));
    spawn(stage);
    tick(stage);
    return stage;
}

// The calls up to the tick after a save and a load.
static void check_load(formic_task_handler handler, const char* calls, int restarts) {
    Diary diary = {.arrival = 100};
    const Stage stage = stage_a_walk(&diary, handler);
    const void* data;
    size_t bytes;
    formic_migration migration;
    OK(formic_world_save_bytes(stage.world, &data, &bytes));
    OK(formic_world_load_bytes(stage.world, data, bytes, &migration));
    for (uint32_t i = 0; i < migration.change_count; ++i) {
        const formic_change change = migration.changes[i];
        restarts -= change.part == FORMIC_PART_TASK && change.fate == FORMIC_FATE_RESET;
    }
    tick(stage);
    CHECK(restarts == 0 && equal(diary.calls, calls));
    OK(formic_world_destroy(stage.world));
}

static void tasks_that_cannot_go_on_start_again(void) {
    check_load((formic_task_handler){.update = update}, "bu", 0);
    check_load((formic_task_handler){.load = load}, "bL", 0);
    check_load((formic_task_handler){0}, "bb", 1);
    check_load((formic_task_handler){.update = update, .load = start_over}, "bLb", 1);
}

static void a_task_can_fail_a_save_or_a_load(void) {
    Diary diary = {0};
    const void* data;
    size_t bytes;
    Stage stage = stage_a_walk(&diary, (formic_task_handler){.save = refuse});
    FAILS(formic_world_save_bytes(stage.world, &data, &bytes), FORMIC_FAILED, "no room");
    OK(formic_world_destroy(stage.world));

    stage = stage_a_walk(&diary, (formic_task_handler){.load = refuse});
    OK(formic_world_save_bytes(stage.world, &data, &bytes));
    OK(formic_world_load_bytes(stage.world, data, bytes, NULL));
    FAILS(formic_world_tick(stage.world, 1), FORMIC_FAULTED, "no room");
    OK(formic_world_destroy(stage.world));
}

typedef struct Heap {
    size_t in_use, limit, misalignment;
} Heap;

static void* allocate(void* user, size_t bytes, size_t alignment) {
    Heap* const heap = user;
    formic_snapshot snapshot;
    void* memory = NULL;
    FAILS(formic_snapshot_new(&snapshot), FORMIC_BUSY, "allocator");
    if (heap->in_use + bytes > heap->limit) return NULL;
    CHECK(posix_memalign(&memory, alignment < 16 ? 16 : alignment, bytes + 1) == 0);
    heap->in_use += bytes;
    return (char*)memory + heap->misalignment;
}

static void deallocate(void* user, void* memory, size_t bytes, size_t alignment) {
    Heap* const heap = user;
    heap->in_use -= bytes;
    free((char*)memory - (uintptr_t)memory % (alignment < 16 ? 16 : alignment));
}

static void run_backwards(void* user, uint32_t count, formic_job job, void* context) {
    *(uint32_t*)user += count;
    while (count > 0) job(context, --count);
}

static void the_game_lends_threads_and_memory(void) {
    Heap heap = {.limit = 1 << 26};
    uint32_t jobs = 0;
    const formic_world_options options = {
        sizeof options, 0, 2, {run_backwards, &jobs}, {allocate, deallocate, &heap}};
    const Stage lent = stage_scouts(&options), plain = stage_scouts(NULL);
    OK(formic_population_create(lent.cast, 17000, NULL));
    OK(formic_population_create(plain.cast, 17000, NULL));
    tick(lent);
    tick(plain);
    CHECK(jobs == 2 && heap.in_use > 17000 * sizeof(formic_vec3) && hash(lent) == hash(plain));
    FAILS(formic_population_reserve(lent.cast, 10000000), FORMIC_FAILED, "no memory");
    heap.misalignment = 1;
    FAILS(formic_population_reserve(lent.cast, 100000), FORMIC_FAILED, "no memory");
    OK(formic_world_destroy(lent.world));
    OK(formic_world_destroy(plain.world));
    CHECK(heap.in_use == 0);
}

static void* use_own_handles(void* name) {
    formic_snapshot snapshots[1500];
    formic_program program;
    for (int i = 0; i < 1500; ++i) OK(formic_snapshot_new(&snapshots[i]));
    CHECK(formic_load(name, &program) == FORMIC_FAILED);
    for (int i = 0; i < 1500; ++i) OK(formic_snapshot_destroy(snapshots[i]));
    CHECK(strstr(formic_error_message(), name) != NULL);
    return NULL;
}

static void threads_have_their_own_handles_and_errors(void) {
    char names[2][16] = {"absent.yaml", "missing.yaml"};
    pthread_t threads[2];
    for (int i = 0; i < 2; ++i) CHECK(pthread_create(&threads[i], NULL, use_own_handles, names[i]) == 0);
    for (int i = 0; i < 2; ++i) CHECK(pthread_join(threads[i], NULL) == 0);
}

typedef struct Search {
    formic_value answer;  // For `start`, unless its type is none.
    formic_task_token token;
} Search;

static void start_search(void* user, const formic_batch* batch) {
    Search* const search = user;
    search->token = batch->tasks[0].token;
    FAILS(formic_batch_succeed_with(batch, 0, NULL), FORMIC_INVALID_ARGUMENT, "value");
    FAILS(formic_batch_succeed_with(batch, batch->count, &search->answer), FORMIC_INVALID_ARGUMENT,
          "no agent");
    if (search->answer.type != FORMIC_TYPE_NONE) OK(formic_batch_succeed_with(batch, 0, &search->answer));
}

static void tasks_return_values(void) {
    const Stage stage = stage_with(
        "vars: {found: float}\nhost: {search: {task: [], returns: float}}\n"
        "tree: {sequence: [task: found = search(), wait: 9s]}\n",
        NULL);
    Search search = {{FORMIC_TYPE_INT, {.integer = 3}}};
    const formic_task_handler handler = {sizeof handler, start_search, &search};
    OK(formic_population_bind_task(stage.cast, "search", &handler));
    const formic_agent quick = spawn(stage);
    tick(stage);
    CHECK(get(stage, quick, "found").as.real == 3);

    search.answer.type = FORMIC_TYPE_NONE;
    const formic_agent slow = spawn(stage);
    tick(stage);
    const formic_value far = real(8.5F);
    FAILS(formic_task_token_succeed_with(&search.token, NULL), FORMIC_INVALID_ARGUMENT, "value");
    OK(formic_task_token_succeed_with(&search.token, &far));
    tick(stage);
    CHECK(get(stage, slow, "found").as.real == 8.5F);

    spawn(stage);
    tick(stage);
    OK(formic_task_token_succeed(&search.token));
    FAILS(formic_world_tick(stage.world, 0.25), FORMIC_FAULTED, "it succeeded with no value");
    OK(formic_world_destroy(stage.world));
}

static void resources_have_a_capacity_and_holders(void) {
    const Stage stage = stage_with(
        "resources: {hands: 1}\n"
        "tree: {parallel: [{claim: {wait: 9s}, of: hands}, {claim: {wait: 9s}, of: hands}]}\n",
        NULL);
    const formic_agent agent = spawn(stage);
    uint32_t count = 0;
    tick(stage);
    OK(formic_population_holders(stage.cast, agent, "hands", &count));
    CHECK(count == 1 && get(stage, agent, "hands").as.integer == 1);
    const formic_value two = {FORMIC_TYPE_INT, {.integer = 2}};
    OK(formic_population_set(stage.cast, agent, "hands", &two));
    tick(stage);
    OK(formic_population_holders(stage.cast, agent, "hands", &count));
    CHECK(count == 2);
    FAILS(formic_population_holders(stage.cast, agent, "feet", &count), FORMIC_FAILED, "feet");
    FAILS(formic_population_holders(stage.cast, agent, "hands", NULL), FORMIC_INVALID_ARGUMENT, "count");
    OK(formic_world_destroy(stage.world));
}

int main(void) {
    queries_take_and_give_arrays();
    actions_spawn_and_despawn(FORMIC_CALLING_THREAD);
    actions_spawn_and_despawn(FORMIC_THREAD_SAFE);
    a_callback_can_fault_an_agent();
    tasks_go_through_their_phases();
    tokens_work_from_any_thread_until_a_load();
    tasks_that_cannot_go_on_start_again();
    a_task_can_fail_a_save_or_a_load();
    tasks_return_values();
    resources_have_a_capacity_and_holders();
    the_game_lends_threads_and_memory();
    threads_have_their_own_handles_and_errors();
    return 0;
}
