// Lists, maps, moments, enums and user values.
#include "checks.h"

static const char warden[] =
    "behavior: warden\n"
    "enums: {mood: [calm, angry]}\n"
    "params: {route: 'list<float, 3>'}\n"
    "globals: {prices: 'map<int, int, 2>'}\n"
    "vars: {total: 0, steps: 'list<int, 2>', threat: 'map<agent, float, 2>', temper: mood, seen: moment}\n"
    "update: total = sum(s in steps, s) + sum(a in threat, threat[a]) + sum(r in route, r) + prices[1]\n";

static formic_value integer(int32_t number) {
    return (formic_value){FORMIC_TYPE_INT, {.integer = number}};
}

static formic_value handle(formic_agent agent) {
    return (formic_value){FORMIC_TYPE_AGENT, {.agent = agent}};
}

static float total_after_tick(Stage stage, formic_agent agent) {
    tick(stage);
    return get(stage, agent, "total").as.real;
}

static void check_lists_in_place(void) {
    const Stage stage = stage_with(warden, NULL);
    const formic_agent agent = spawn(stage);
    const formic_value zero = integer(0), five = integer(5), minus = integer(-1), half = real(0.5F);
    const int32_t three[] = {1, 2, 3};
    formic_column steps;
    formic_item_span span;
    formic_bool done;
    OK(formic_population_list_column(stage.cast, "steps", FORMIC_TYPE_INT, &steps));
    OK(formic_column_assign(steps, agent, NULL, three, 3, &done));
    CHECK(!done && total_after_tick(stage, agent) == 3);
    OK(formic_column_erase(steps, agent, &minus, &done));
    CHECK(!done);
    OK(formic_column_erase(steps, agent, &zero, NULL));
    OK(formic_column_push_back(steps, agent, &five, &done));
    OK(formic_column_items(steps, agent, &span));
    CHECK(done && span.keys == NULL && span.size == 2 && span.capacity == 2);
    ((int32_t*)span.items)[0] = 10;
    CHECK(total_after_tick(stage, agent) == 15);

    formic_value value;
    void* data;
    FAILS(formic_column_push_back(steps, agent, &half, NULL), FORMIC_FAILED, "int, not float");
    FAILS(formic_column_push_back(steps, agent, NULL, NULL), FORMIC_INVALID_ARGUMENT, "'item'");
    FAILS(formic_column_put(steps, agent, &zero, &five, NULL), FORMIC_FAILED, "formic_column_push_back");
    FAILS(formic_column_assign(steps, agent, NULL, NULL, 1, NULL), FORMIC_INVALID_ARGUMENT, "'items'");
    FAILS(formic_column_get(steps, agent, &value), FORMIC_FAILED, "formic_column_items");
    FAILS(formic_column_set(steps, agent, &five), FORMIC_FAILED, "formic_column_items");
    FAILS(formic_column_span(steps, &data, &span.size), FORMIC_FAILED, "formic_column_items");
    FAILS(formic_population_get(stage.cast, agent, "steps", &value), FORMIC_FAILED, "get_items");
    FAILS(formic_population_column(stage.cast, "steps", FORMIC_TYPE_LIST, &steps), FORMIC_INVALID_ARGUMENT,
          "list_column");
    FAILS(formic_population_list_column(stage.cast, "steps", FORMIC_TYPE_BOOL, &steps), FORMIC_FAILED,
          "list<int, 2>");
    OK(formic_column_clear(steps, agent));
    CHECK(total_after_tick(stage, agent) == 0);
    OK(formic_population_despawn(stage.cast, agent));
    FAILS(formic_column_items(steps, agent, &span), FORMIC_STALE_HANDLE, "handle");
    OK(formic_world_destroy(stage.world));
}

static void check_maps_in_place(void) {
    const Stage stage = stage_with(warden, NULL);
    const formic_agent agents[] = {spawn(stage), spawn(stage)};
    const formic_value first = handle(agents[0]), second = handle(agents[1]), seven = integer(7);
    const float items[] = {1, 2};
    formic_column threat;
    formic_item_span span;
    formic_bool done;
    OK(formic_population_map_column(stage.cast, "threat", FORMIC_TYPE_AGENT, FORMIC_TYPE_FLOAT, &threat));
    FAILS(formic_column_assign(threat, agents[0], NULL, items, 2, NULL), FORMIC_INVALID_ARGUMENT, "'keys'");
    OK(formic_column_assign(threat, agents[0], agents, items, 2, NULL));
    OK(formic_column_put(threat, agents[0], &first, &seven, &done));
    CHECK(done && total_after_tick(stage, agents[0]) == 9);
    OK(formic_population_despawn(stage.cast, agents[1]));
    OK(formic_column_items(threat, agents[0], &span));
    CHECK(span.size == 1 && same(*(const formic_agent*)span.keys, agents[0]) && *(float*)span.items == 7);
    OK(formic_column_put(threat, agents[0], &second, &seven, &done));
    CHECK(!done);
    OK(formic_column_erase(threat, agents[0], &first, &done));
    CHECK(done && total_after_tick(stage, agents[0]) == 0);
    FAILS(formic_column_push_back(threat, agents[0], &seven, NULL), FORMIC_FAILED, "formic_column_put");
    OK(formic_world_destroy(stage.world));
}

static void check_items_by_name(void) {
    const Stage stage = stage_with(warden, NULL);
    const formic_agent agent = spawn(stage);
    const formic_value numbers[] = {integer(1), integer(20), integer(300)};
    formic_value keys[2], values[2];
    uint32_t count;
    OK(formic_population_set_param_items(stage.cast, "route", &(formic_items){NULL, numbers, 3}));
    OK(formic_population_set_items(stage.cast, agent, "steps", &(formic_items){NULL, numbers, 1}));
    OK(formic_world_set_global_items(stage.world, "prices", &(formic_items){numbers, numbers + 1, 2}));
    CHECK(total_after_tick(stage, agent) == 342);
    OK(formic_population_get_items(stage.cast, agent, "route", NULL, values, 2, &count));
    CHECK(count == 3 && values[1].type == FORMIC_TYPE_FLOAT && values[1].as.real == 20);
    OK(formic_world_global_items(stage.world, "prices", keys, values, 2, &count));
    CHECK(count == 2 && keys[1].as.integer == 20 && values[1].as.integer == 300);
    FAILS(formic_population_set_items(stage.cast, agent, "steps", &(formic_items){NULL, numbers, 3}),
          FORMIC_FAILED, "room for 2");
    FAILS(formic_population_set_items(stage.cast, agent, "steps", &(formic_items){NULL, NULL, 1}),
          FORMIC_INVALID_ARGUMENT, "'values'");
    FAILS(formic_population_set(stage.cast, agent, "steps", &(formic_value){FORMIC_TYPE_LIST}),
          FORMIC_INVALID_ARGUMENT, "type of a value");

    const formic_named_items route = {"route", {NULL, numbers, 1}};
    const formic_spawn_options options = {sizeof options, UINT64_MAX, &route, 1};
    formic_agent given;
    uint64_t user_value;
    OK(formic_population_spawn_with(stage.cast, NULL, 0, &options, &given));
    OK(formic_world_user_value(stage.world, given, &user_value));
    CHECK(user_value == UINT64_MAX && total_after_tick(stage, given) == 21);
    OK(formic_population_set_user_value(stage.cast, agent, 5));
    OK(formic_population_user_value(stage.cast, agent, &user_value));
    CHECK(user_value == 5);
    OK(formic_population_despawn(stage.cast, agent));
    FAILS(formic_population_set_user_value(stage.cast, agent, 6), FORMIC_STALE_HANDLE, "living");
    OK(formic_world_destroy(stage.world));
}

static void check_moments_and_enums(void) {
    const Stage stage = stage_with(warden, NULL);
    const formic_agent agent = spawn(stage);
    formic_value value = {FORMIC_TYPE_MOMENT};
    formic_moment quarter;
    formic_column column;
    double seconds;
    tick(stage);
    OK(formic_world_now(stage.world, &value.as.moment));
    OK(formic_moment_at(0.25, &quarter));
    CHECK(memcmp(&quarter, &value.as.moment, sizeof quarter) == 0);
    OK(formic_population_column(stage.cast, "seen", FORMIC_TYPE_MOMENT, &column));
    OK(formic_column_set(column, agent, &value));
    OK(formic_moment_seconds(get(stage, agent, "seen").as.moment, &seconds));
    CHECK(seconds == 0.25);
    FAILS(formic_column_clear(column, agent), FORMIC_FAILED, "formic_column_get");

    value.type = FORMIC_TYPE_SYMBOL;
    OK(formic_population_column(stage.cast, "temper", FORMIC_TYPE_SYMBOL, &column));
    OK(formic_symbol_of("angry", &value.as.symbol));
    OK(formic_column_set(column, agent, &value));
    OK(formic_symbol_of("sad", &value.as.symbol));
    FAILS(formic_column_set(column, agent, &value), FORMIC_FAILED, "mood");
    OK(formic_world_destroy(stage.world));
}

// Each agent gets as many items as its row says.
static void give_flags(void* user, const formic_batch* batch) {
    const formic_bool flags[] = {7, 0, 1};
    (void)user;
    CHECK(batch->results == NULL && batch->result_capacity == 2);
    FAILS(formic_batch_assign(batch, batch->count, flags, 1), FORMIC_INVALID_ARGUMENT, "no agent");
    for (uint32_t i = 0; i < batch->count; ++i) {
        const uint32_t count = batch->agents[i].row;
        CHECK(formic_batch_assign(batch, i, flags, count) == (count <= 2 ? FORMIC_OK : FORMIC_FAILED));
    }
}

static void check_a_list_query(void) {
    const Stage stage = stage_with(
        "behavior: seeker\nvars: {found: 'list<bool, 2>'}\n"
        "host: {look: {query: [], returns: 'list<bool, 2>'}}\nupdate: found = look()\n",
        NULL);
    formic_host_function look = {.size = sizeof look, .call = give_flags, .result = FORMIC_TYPE_LIST};
    FAILS(formic_population_bind_batch(stage.cast, "look", &look), FORMIC_INVALID_ARGUMENT, "result_item");
    look.result_item = FORMIC_TYPE_INT;
    FAILS(formic_population_bind_batch(stage.cast, "look", &look), FORMIC_FAILED, "list<bool>");
    look.result_item = FORMIC_TYPE_BOOL;
    OK(formic_population_bind_batch(stage.cast, "look", &look));

    formic_agent agents[4];
    formic_value found[2];
    uint32_t count;
    OK(formic_population_create(stage.cast, 4, agents));
    FAILS(formic_world_tick(stage.world, 1), FORMIC_FAULTED, "seeker#3");
    OK(formic_population_get_items(stage.cast, agents[2], "found", NULL, found, 2, &count));
    CHECK(count == 2 && found[0].as.boolean == 1 && found[1].as.boolean == 0);
    OK(formic_world_destroy(stage.world));
}

static void check_that_an_abstract_file_leaves_a_gap(void) {
    const char* const paths[] = {"beast.yaml", "boar.yaml"};
    formic_program programs[2] = {{1}, {0}};
    const char* name;
    write_file(paths[0], "functions: {roar: {abstract: true}}\nenter: roar()\n");
    write_file(paths[1], "use: beast\nfunctions: {roar: {do: log 'oink'}}\n");
    OK(formic_load_all(paths, 2, programs));
    OK(formic_program_name(programs[1], &name));
    CHECK(programs[0].id == 0 && equal(name, "boar"));
    OK(formic_program_destroy(programs[1]));
}

int main(void) {
    check_lists_in_place();
    check_maps_in_place();
    check_items_by_name();
    check_moments_and_enums();
    check_a_list_query();
    check_that_an_abstract_file_leaves_a_gap();
    return 0;
}
