// Programs, agents, their data, their mail and what a world reports of them.
#include "checks.h"

static const char guard[] =
    "behavior: guard\n"
    "params: {sight: {default: 20, min: 5, max: 60}}\n"
    "globals: {night: false}\n"
    "inputs: {dist: 100}\n"
    "vars: {clock: 0, kills: int, armed: bool, goal: vec2, nest: vec3, foe: agent, mood: symbol}\n"
    "members: guard\n"
    "events: {hit: {damage: float}, hurt: {damage: float, by: agent}, stumble: }\n"
    "stack_limit: 1\n"
    "update: clock += dt\n"
    "transitions:\n"
    "  - on: hit\n"
    "    do: emit hurt(damage = event.damage, by = event.sender); log 'ouch'; log 'again'\n"
    "  - {on: stumble, push: down}\n"
    "states:\n"
    "  calm:\n"
    "    transitions:\n"
    "      - when: dist < if(night, sight / 2, sight)\n"
    "        to: combat\n"
    "  combat: {states: {chase: }}\n"
    "  down: {recursive: true}\n";

static const formic_agent none = {0, 0};

static void programs_load_from_files_and_memory(void) {
    const char wolf[] = "behavior: wolf\nvars: {hunger: 1}\n";
    const char sheep[] = "behavior: sheep\nvars: {foe: agent<wolf>, fear: 0}\nupdate: fear = foe.hunger\n";
    write_file("волк.yaml", wolf);
    write_file("羊.yaml", sheep);
    const char* const paths[] = {"羊.yaml", "волк.yaml"};
    const formic_source_text texts[] = {{"sheep.yaml", sheep, strlen(sheep)},
                                        {"wolf.yaml", wolf, strlen(wolf)}};
    formic_program programs[4];
    OK(formic_load_all(paths, 2, programs));
    OK(formic_load_text(&texts[0], &texts[1], 1, &programs[2]));
    OK(formic_load(paths[1], &programs[3]));
    FAILS(formic_load_text(&texts[0], NULL, 0, &programs[2]), FORMIC_FAILED, "wolf");

    formic_world world;
    formic_population added[2], listed[2] = {{0}, {0}}, found;
    formic_agent agent;
    uint32_t count;
    const char* name;
    OK(formic_world_new(NULL, &world));
    for (int i = 0; i < 2; ++i) OK(formic_world_add(world, programs[i], &added[i]));
    FAILS(formic_world_add(world, programs[3], &found), FORMIC_FAILED, "already has");
    for (int i = 0; i < 4; ++i) {
        OK(formic_program_name(programs[i], &name));
        CHECK(equal(name, i % 2 == 0 ? "sheep" : "wolf"));
        OK(formic_program_destroy(programs[i]));
    }
    OK(formic_world_populations(world, listed, 1, &count));
    CHECK(count == 2 && listed[0].id == added[0].id && listed[1].id == 0);
    OK(formic_world_find(world, "wolf", &found));
    OK(formic_population_name(found, &name));
    CHECK(found.id == added[1].id && equal(name, "wolf"));
    OK(formic_population_spawn(added[0], NULL, 0, &agent));
    OK(formic_world_find_by_agent(world, agent, &found));
    CHECK(found.id == added[0].id);
    FAILS(formic_world_find(world, "goat", &found), FORMIC_FAILED, "goat");
    FAILS(formic_world_find_by_agent(world, none, &found), FORMIC_FAILED, "agent");
    FAILS(formic_population_despawn(added[1], agent), FORMIC_STALE_HANDLE, "wolf");
    OK(formic_world_destroy(world));
}

static void errors_have_places(void) {
    const char text[] = "behavior: b\nupdate: sped = 1\nenter: 1 = 2\nwhat follows is not part of it";
    const formic_source_text source = {"b.yaml", text, (size_t)(strstr(text, "enter") - text)};
    formic_program program = {7};
    const formic_diagnostic* list;
    uint32_t count;
    FAILS(formic_load_text(&source, NULL, 0, &program), FORMIC_FAILED, "b.yaml:2:9: error:");
    OK(formic_error_diagnostics(&list, &count));
    CHECK(program.id == 7 && count == 1 && equal(list->file, "b.yaml") && list->line == 2 &&
          list->column == 9);
    CHECK(equal(list->source_line, "update: sped = 1") && strstr(list->text, "sped") != NULL);
    FAILS(formic_load("missing.yaml", &program), FORMIC_FAILED, "missing.yaml");
}

static void agents_come_and_go(void) {
    const Stage stage = stage_with(guard, NULL);
    const formic_named_value near = {"dist", {FORMIC_TYPE_INT, {.integer = 3}}};
    formic_agent first, crowd[3], found;
    formic_agent_status status;
    formic_bool alive;
    uint32_t size;
    OK(formic_population_reserve(stage.cast, 10));
    OK(formic_population_spawn(stage.cast, &near, 1, &first));
    OK(formic_population_create(stage.cast, 3, crowd));
    CHECK(get(stage, first, "dist").as.real == 3 && is_in(stage, first, "calm"));
    CHECK(crowd[2].row == 3 && !is_in(stage, crowd[2], "calm"));
    OK(formic_world_start(stage.world));
    CHECK(is_in(stage, crowd[2], "calm"));

    OK(formic_population_despawn(stage.cast, first));
    OK(formic_population_size(stage.cast, &size));
    OK(formic_population_agent_at(stage.cast, first.row, &found));
    CHECK(size == 3 && same(found, none));
    CHECK(spawn(stage).row == first.row);
    OK(formic_population_alive(stage.cast, first, &alive));
    OK(formic_population_status(stage.cast, first, &status));
    CHECK(!alive && status == FORMIC_AGENT_DEAD);

    OK(formic_population_set_paused(stage.cast, crowd[0], 2));
    OK(formic_population_set_tick_interval(stage.cast, crowd[1], 4));
    FAILS(formic_population_set_tick_interval(stage.cast, crowd[1], 0), FORMIC_FAILED, "interval");
    int turns = 0;
    for (int i = 0; i < 8; ++i) {
        const float before = get(stage, crowd[1], "clock").as.real;
        tick(stage);
        turns += get(stage, crowd[1], "clock").as.real != before;
    }
    OK(formic_population_status(stage.cast, crowd[0], &status));
    CHECK(turns == 2 && status == FORMIC_AGENT_PAUSED && get(stage, crowd[0], "clock").as.real == 0);

    double seconds;
    uint64_t ticks;
    OK(formic_world_time(stage.world, &seconds));
    OK(formic_world_ticks(stage.world, &ticks));
    CHECK(seconds == 2 && ticks == 8);
    OK(formic_world_destroy(stage.world));
}

static void every_type_goes_through_names_columns_and_spans(void) {
    const Stage stage = stage_with(guard, NULL);
    const formic_agent one = spawn(stage), other = spawn(stage);
    const struct {
        const char* name;
        size_t bytes;
        formic_value value;
    } cases[] = {
        {"dist", sizeof(float), {FORMIC_TYPE_FLOAT, {.real = 1.5F}}},
        {"kills", sizeof(int32_t), {FORMIC_TYPE_INT, {.integer = -7}}},
        {"armed", sizeof(formic_bool), {FORMIC_TYPE_BOOL, {.boolean = 1}}},
        {"goal", sizeof(formic_vec2), {FORMIC_TYPE_VEC2, {.vec2 = {1, 2}}}},
        {"nest", sizeof(formic_vec3), {FORMIC_TYPE_VEC3, {.vec3 = {3, 4, 5}}}},
        {"foe", sizeof(formic_agent), {FORMIC_TYPE_AGENT, {.agent = other}}},
        {"mood", sizeof(formic_symbol), {FORMIC_TYPE_SYMBOL, {.symbol = 99}}},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; ++i) {
        const formic_value* const value = &cases[i].value;
        const size_t bytes = cases[i].bytes;
        formic_column column, again;
        formic_value read;
        void* data;
        uint32_t rows;
        OK(formic_population_column(stage.cast, cases[i].name, value->type, &column));
        OK(formic_population_column(stage.cast, cases[i].name, value->type, &again));
        OK(formic_population_set(stage.cast, one, cases[i].name, value));
        OK(formic_column_get(column, one, &read));
        CHECK(again.id == column.id && read.type == value->type && memcmp(&read.as, &value->as, bytes) == 0);
        OK(formic_column_set(column, other, value));
        read = get(stage, other, cases[i].name);
        CHECK(read.type == value->type && memcmp(&read.as, &value->as, bytes) == 0);
        OK(formic_column_span(column, &data, &rows));
        CHECK(rows == 2 && memcmp((char*)data + bytes, &value->as, bytes) == 0);
    }
    OK(formic_population_set(stage.cast, one, "armed", &(formic_value){FORMIC_TYPE_BOOL, {.boolean = 64}}));
    formic_column armed, dist;
    OK(formic_population_column(stage.cast, "armed", FORMIC_TYPE_BOOL, &armed));
    OK(formic_population_column(stage.cast, "dist", FORMIC_TYPE_FLOAT, &dist));
    OK(formic_column_set(armed, other, &(formic_value){FORMIC_TYPE_BOOL, {.boolean = 64}}));
    OK(formic_column_set(dist, other, &(formic_value){FORMIC_TYPE_INT, {.integer = 8}}));
    CHECK(get(stage, one, "armed").as.boolean == 1 && get(stage, other, "armed").as.boolean == 1);
    CHECK(get(stage, other, "dist").as.real == 8);
    OK(formic_world_destroy(stage.world));
}

static void params_globals_and_symbols_are_shared(void) {
    const Stage stage = stage_with(guard, NULL);
    const formic_agent plain = spawn(stage), keen = spawn(stage);
    const formic_value thirty = real(30), sixty = real(60), hundred = real(100), near = real(20);
    formic_value night = {FORMIC_TYPE_BOOL, {.boolean = 1}};
    OK(formic_population_set_param(stage.cast, "sight", &thirty));
    OK(formic_population_set(stage.cast, keen, "sight", &sixty));
    FAILS(formic_population_set_param(stage.cast, "sight", &hundred), FORMIC_FAILED, "at most 60");
    OK(formic_world_set_global(stage.world, "night", &night));
    OK(formic_population_set(stage.cast, plain, "dist", &near));
    OK(formic_population_set(stage.cast, keen, "dist", &near));
    tick(stage);
    night = near;
    OK(formic_world_global(stage.world, "night", &night));
    CHECK(night.type == FORMIC_TYPE_BOOL && night.as.boolean && get(stage, plain, "sight").as.real == 30);
    CHECK(is_in(stage, plain, "calm") && is_in(stage, keen, "combat"));

    formic_symbol plain_symbol, known;
    const char *before, *after;
    OK(formic_symbol_of("a", &plain_symbol));
    OK(formic_world_text(stage.world, plain_symbol, &before));
    OK(formic_world_symbol(stage.world, "a", &known));
    OK(formic_world_text(stage.world, known, &after));
    CHECK(plain_symbol == 0xE40C292C && known == plain_symbol && equal(before, "") && equal(after, "a"));
    OK(formic_world_destroy(stage.world));
}

static void transitions_are_traced(void) {
    const Stage stage = stage_with(guard, NULL);
    const formic_agent agent = spawn(stage);
    const formic_value near = real(1);
    const formic_trace_entry *trace, *again;
    const char *from, *to;
    formic_state_id active[2];
    uint32_t count;
    uint64_t transitions;
    OK(formic_world_set_tracing(stage.world, 1));
    OK(formic_population_set(stage.cast, agent, "dist", &near));
    tick(stage);
    OK(formic_world_trace(stage.world, &trace, &count));
    FAILS(formic_world_tick(stage.world, -1), FORMIC_FAILED, "dt");
    OK(formic_world_trace(stage.world, &again, &count));
    CHECK(count == 1 && again == trace && same(trace->agent, agent) && trace->time == 0.25);
    OK(formic_population_path(stage.cast, trace->from, &from));
    OK(formic_population_path(stage.cast, trace->to, &to));
    CHECK(equal(from, "calm") && equal(to, "combat.chase") && strstr(trace->cause, "when dist <") != NULL);
    OK(formic_population_active_states(stage.cast, agent, active, 2, &count));
    CHECK(count == 1 && active[0].id == trace->to.id);
    OK(formic_population_count_in(stage.cast, trace->to, &count));
    OK(formic_world_transitions(stage.world, &transitions));
    CHECK(count == 1 && transitions == 1);
    tick(stage);
    OK(formic_world_trace(stage.world, &trace, &count));
    CHECK(count == 0);
    OK(formic_world_destroy(stage.world));
}

static void messages_arrive_and_are_answered(void) {
    const Stage stage = stage_with(guard, NULL);
    const formic_agent a = spawn(stage), b = spawn(stage);
    const formic_event_id hit = event(stage, "hit");
    const formic_named_value damage = {"damage", real(40)};
    const formic_send_options late = {.size = sizeof late, .sender = b, .delay = 0.5};
    const formic_emission* emitted;
    const formic_log_line* logged;
    const formic_dropped_message* dropped;
    uint32_t count;
    OK(formic_population_broadcast(stage.cast, hit, &damage, 1, &late));
    OK(formic_population_cancel(stage.cast, b, hit));
    tick(stage);
    OK(formic_world_emitted(stage.world, &emitted, &count));
    CHECK(count == 0);
    tick(stage);
    OK(formic_world_emitted(stage.world, &emitted, &count));
    CHECK(count == 1 && same(emitted->agent, a) && equal(emitted->event, "hurt") &&
          emitted->field_count == 2);
    CHECK(equal(emitted->fields[0].name, "damage") && emitted->fields[0].value.as.real == 40);
    CHECK(same(emitted->fields[1].value.as.agent, b));
    OK(formic_world_logged(stage.world, &logged, &count));
    CHECK(count == 2 && equal(logged[0].text, "ouch") && equal(logged[1].text, "again") &&
          logged->time == 0.5);

    formic_named_value many[40];
    for (int i = 0; i < 40; ++i) many[i] = (formic_named_value){"damage", real((float)i)};
    OK(formic_world_set_tracing(stage.world, 1));
    OK(formic_population_send(stage.cast, a, hit, many, 40, NULL));
    OK(formic_population_send(stage.cast, b, hit, NULL, 0, NULL));
    OK(formic_population_despawn(stage.cast, b));
    tick(stage);
    OK(formic_world_emitted(stage.world, &emitted, &count));
    CHECK(count == 1 && emitted->fields[0].value.as.real == 39);
    OK(formic_world_dropped(stage.world, &dropped, &count));
    CHECK(count == 1 && equal(dropped->event, "hit") && same(dropped->receiver, b) &&
          same(dropped->sender, none));
    CHECK(strstr(dropped->reason, "not alive") != NULL);
    OK(formic_world_destroy(stage.world));
}

static void a_fault_stops_one_agent(void) {
    const Stage stage = stage_with(guard, NULL);
    const formic_agent clumsy = spawn(stage), other = spawn(stage);
    const formic_fault* faults;
    formic_agent_status status;
    uint32_t count;
    for (int i = 0; i < 2; ++i)
        OK(formic_population_send(stage.cast, clumsy, event(stage, "stumble"), NULL, 0, NULL));
    FAILS(formic_world_tick(stage.world, 0.25), FORMIC_FAULTED, "stack overflow");
    OK(formic_world_faults(stage.world, &faults, &count));
    CHECK(count == 1 && same(faults->agent, clumsy) && faults->diagnostic.line == 13);
    CHECK(equal(faults->diagnostic.file, "test.yaml") &&
          strstr(faults->diagnostic.source_line, "push") != NULL);
    OK(formic_population_status(stage.cast, clumsy, &status));
    CHECK(status == FORMIC_AGENT_FAULTED && get(stage, other, "clock").as.real == 0.25F);
    OK(formic_world_destroy(stage.world));
}

static void squads_have_slots(void) {
    const Stage stage = stage_with(guard, NULL);
    const formic_agent boss = spawn(stage), a = spawn(stage), b = spawn(stage);
    formic_agent leader, members[2];
    uint32_t count;
    OK(formic_world_join(stage.world, a, boss));
    OK(formic_world_join(stage.world, b, boss));
    OK(formic_world_leave(stage.world, a));
    FAILS(formic_world_join(stage.world, boss, boss), FORMIC_FAILED, "its own squad");
    OK(formic_world_leader(stage.world, b, &leader));
    OK(formic_world_members(stage.world, boss, NULL, 0, &count));
    CHECK(same(leader, boss) && count == 2);
    OK(formic_world_members(stage.world, boss, members, 2, &count));
    CHECK(same(members[0], none) && same(members[1], b));
    OK(formic_world_destroy(stage.world));
}

int main(void) {
    CHECK(equal(formic_error_message(), "") && equal(formic_version(), FORMIC_PROJECT_VERSION));
    programs_load_from_files_and_memory();
    errors_have_places();
    agents_come_and_go();
    every_type_goes_through_names_columns_and_spans();
    params_globals_and_symbols_are_shared();
    transitions_are_traced();
    messages_arrive_and_are_answered();
    a_fault_stops_one_agent();
    squads_have_slots();
    return 0;
}
