// Every field of the reflection reaches C.
#include "checks.h"

static const char* const guard =
    "behavior: guard\n"
    "params: {sight: {default: 20, max: 60, renamed_from: range}}\n"
    "vars: {mood: 'calm'}\n"
    "events: {hit: {by: agent<guard>}}\n"
    "host: {sees: {query: [vec2], returns: bool}, walk: {task: []}}\n"
    "members: guard\n"
    "states:\n"
    "  calm:\n"
    "    history: deep\n"
    "    renamed_from: quiet\n"
    "    states: {idle: , gone: {final: failure}}\n"
    "    transitions: [{on: hit, random: {combat: 3}, force: true, do: emit hit}]\n"
    "  combat:\n"
    "    tree: {parallel: [{retry: {task: walk()}, times: 2}, {machine: fight}], needs: any}\n"
    "    states: {fight: {states: {swing: }}}\n";

static void check_declarations(const formic_reflection* about) {
    CHECK(about->size == sizeof *about && equal(about->name, "guard") && equal(about->members, "guard"));
    CHECK(equal(about->file, "test.yaml") && about->file_count == 1 && equal(about->files[0], "test.yaml"));
    CHECK(about->variable_count == 2 && about->event_count == 1 && about->host_function_count == 2);

    const formic_reflected_variable* const sight = about->variables[0];
    CHECK(sight->size == sizeof *sight && equal(sight->name, "sight") &&
          sight->kind == FORMIC_VARIABLE_PARAM);
    CHECK(sight->type->base == FORMIC_TYPE_FLOAT && equal(sight->type->behavior, ""));
    CHECK(sight->default_value.as.real == 20 && equal(sight->default_symbol, ""));
    CHECK(sight->min == NULL && *sight->max == 60);
    CHECK(sight->renamed_from_count == 1 && equal(sight->renamed_from[0], "range"));
    CHECK(equal(sight->place.file, "test.yaml") && sight->place.line == 2 && sight->place.column == 10);
    CHECK(equal(about->variables[1]->default_symbol, "calm"));

    const formic_reflected_event* const hit = about->events[0];
    CHECK(equal(hit->name, "hit") && hit->emitted && hit->field_count == 1 && hit->place.line == 4);
    CHECK(hit->fields[0]->kind == FORMIC_VARIABLE_FIELD && equal(hit->fields[0]->type->name, "agent<guard>"));

    const formic_reflected_function* const sees = about->host_functions[0];
    const formic_reflected_function* const walk = about->host_functions[1];
    CHECK(equal(sees->name, "sees") && sees->kind == FORMIC_FUNCTION_QUERY && !sees->called);
    CHECK(sees->argument_count == 1 && sees->arguments[0]->base == FORMIC_TYPE_VEC2);
    CHECK(sees->result->base == FORMIC_TYPE_BOOL && sees->place.line == 5);
    CHECK(walk->kind == FORMIC_FUNCTION_TASK && walk->called && walk->result == NULL);
}

static void check_machine(const formic_reflection* about) {
    CHECK(about->state_count == 7 && about->transition_count == 1 && about->node_count == 4);
    const formic_reflected_state* const calm = about->states[1];
    CHECK(about->states[0]->parent == NULL && *calm->parent == 0 && equal(calm->name, "calm"));
    CHECK(calm->child_count == 2 && calm->children[1] == 3 && calm->initial_count == 1 &&
          calm->initial[0] == 2);
    CHECK(calm->history == FORMIC_HISTORY_DEEP && calm->restores == FORMIC_HISTORY_NONE);
    CHECK(!calm->parallel && calm->interruptible && !calm->final && calm->tree == NULL);
    CHECK(calm->renamed_from_count == 1 && equal(calm->renamed_from[0], "quiet") && calm->place.line == 8);
    CHECK(about->states[3]->final && about->states[3]->failure && calm->transition_count == 1);

    const formic_reflected_transition* const hit = about->transitions[calm->transitions[0]];
    CHECK(hit->source == 1 && hit->kind == FORMIC_TRANSITION_ON && equal(hit->cause, "on hit") && hit->force);
    CHECK(hit->event_count == 1 && hit->events[0] == 0 && hit->route_count == 1 && hit->place.line == 12);
    const formic_reflected_route* const route = hit->routes[0];
    CHECK(route->kind == FORMIC_ROUTE_TO && route->target_count == 1 && route->targets[0] == 4);
    CHECK(route->domain == 0 && equal(route->weight, "3"));

    const formic_reflected_node* const top = about->nodes[*about->states[4]->tree];
    CHECK(equal(top->kind, "parallel") && *top->needs == 1 && top->child_count == 2 && top->machine == NULL);
    const formic_reflected_node* const retry = about->nodes[top->children[0]];
    CHECK(equal(retry->setting, "times") && equal(retry->code, "2") && retry->place.line == 14);
    CHECK(*about->nodes[top->children[1]]->machine == 5);
}

static void check_collections_and_kinds(void) {
    const char* const own =
        "behavior: archer\n"
        "use: unit\n"
        "vars:\n"
        "  counts: {type: 'map<mood, int, 2>', default: {angry: 3}, when_full: ignore}\n"
        "  seen_at: {type: moment, initial: now}\n"
        "events: {hit: }\n"
        "on: {hit: {do: seen_at = now, continue: true}}\n";
    const char* const base = "behavior: unit\nenums: {mood: [calm, angry]}\n";
    const formic_source_text archer = {"archer.yaml", own, strlen(own)};
    const formic_source_text unit = {"unit.yaml", base, strlen(base)};
    formic_program program;
    const formic_reflection* about;
    OK(formic_load_text(&archer, &unit, 1, &program));
    OK(formic_program_reflection(program, &about));
    CHECK(about->kind_count == 1 && equal(about->kinds[0], "unit"));
    CHECK(about->enum_count == 1 && equal(about->enums[0]->name, "mood"));
    CHECK(about->enums[0]->value_count == 2 && equal(about->enums[0]->values[1], "angry"));

    const formic_reflected_variable* const counts = about->variables[0];
    CHECK(counts->type->base == FORMIC_TYPE_MAP && counts->default_value.type == FORMIC_TYPE_MAP);
    CHECK(counts->type->capacity == 2 && counts->when_full == FORMIC_WHEN_FULL_IGNORE);
    CHECK(counts->type->part_count == 2 && equal(counts->type->parts[0]->enumeration, "mood"));
    CHECK(counts->default_key_count == 1 && equal(counts->default_keys[0]->symbol, "angry"));
    CHECK(counts->default_item_count == 1 && counts->default_items[0]->value.as.integer == 3);
    CHECK(about->variables[1]->type->base == FORMIC_TYPE_MOMENT &&
          equal(about->variables[1]->initial, "now"));
    CHECK(about->transitions[0]->continues);
    OK(formic_program_destroy(program));
}

static void check_claims(void) {
    const formic_program program = compile(
        "behavior: worker\n"
        "resources: {seats: 2}\n"
        "events: {wage: }\n"
        "defer: [wage]\n"
        "tree:\n"
        "  memory: true\n"
        "  sequence:\n"
        "    - {claim: {wait_for: wage, when: true, do: log 1}, of: seats, priority: 3, patience: 2s, id: "
        "sit, finally: log 2}\n");
    const formic_reflection* about;
    OK(formic_program_reflection(program, &about));
    CHECK(about->variable_count == 1 && about->variables[0]->resource && about->transition_count == 0);
    CHECK(about->states[0]->defer_count == 1 && equal(about->states[0]->defer[0], "wage"));
    const formic_reflected_node* const claim = about->nodes[1];
    CHECK(equal(about->nodes[0]->when, "true") && equal(about->nodes[0]->actions, "log 1"));
    CHECK(equal(claim->priority, "3") && equal(claim->patience, "2s"));
    CHECK(equal(claim->id, "sit") && equal(claim->finally, "log 2") && equal(claim->when, ""));
    CHECK(about->nodes[2]->memory && !claim->memory && !claim->fall_through && !claim->first_decides);
    OK(formic_program_destroy(program));
}

int main(void) {
    const formic_program program = compile(guard);
    const formic_reflection *about, *again;
    const char *path, *other;
    OK(formic_program_reflection(program, &about));
    OK(formic_program_reflection(program, &again));
    CHECK(about == again);
    check_declarations(about);
    check_machine(about);
    check_collections_and_kinds();
    check_claims();
    OK(formic_program_state_path(program, 6, &path));
    OK(formic_program_state_path(program, 0, &other));
    CHECK(equal(path, "combat.fight.swing") && equal(other, ""));

    FAILS(formic_program_state_path(program, 7, &path), FORMIC_INVALID_ARGUMENT, "not the index of a state");
    FAILS(formic_program_state_path(program, 0, NULL), FORMIC_INVALID_ARGUMENT, "path");
    FAILS(formic_program_reflection(program, NULL), FORMIC_INVALID_ARGUMENT, "reflection");
    OK(formic_program_destroy(program));
    CHECK(formic_program_reflection(program, &about) == FORMIC_STALE_HANDLE);
    CHECK(formic_program_state_path(program, 0, &path) == FORMIC_STALE_HANDLE);
    return 0;
}
