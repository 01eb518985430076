// What the C tests share. A failed check prints its place and ends the program.
#ifndef FORMIC_TESTS_CHECKS_H
#define FORMIC_TESTS_CHECKS_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <formic/formic.h>

#define CHECK(condition) check((condition), #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == FORMIC_OK)
/// The call must fail with this status, and a message that has these words in it.
#define FAILS(call, status, words) CHECK((call) == (status) && strstr(formic_error_message(), words) != NULL)

static inline void check(int holds, const char* code, const char* file, int line) {
    if (holds) return;
    fprintf(stderr, "%s:%d: %s\nThe latest failure: %s\n", file, line, code, formic_error_message());
    _Exit(1);
}

static inline int equal(const char* a, const char* b) {
    return strcmp(a, b) == 0;
}

static inline int same(formic_agent a, formic_agent b) {
    return a.row == b.row && a.generation == b.generation;
}

static inline formic_value real(float number) {
    return (formic_value){FORMIC_TYPE_FLOAT, {.real = number}};
}

static inline formic_program compile(const char* yaml) {
    const formic_source_text source = {"test.yaml", yaml, strlen(yaml)};
    formic_program program;
    OK(formic_load_text(&source, NULL, 0, &program));
    return program;
}

static inline void write_file(const char* path, const char* text) {
    FILE* const file = fopen(path, "w");
    CHECK(file != NULL && fputs(text, file) >= 0 && fclose(file) == 0);
}

/// A world with one population.
typedef struct Stage {
    formic_world world;
    formic_population cast;
} Stage;

static inline Stage stage_with(const char* yaml, const formic_world_options* options) {
    const formic_program program = compile(yaml);
    Stage stage;
    OK(formic_world_new(options, &stage.world));
    OK(formic_world_add(stage.world, program, &stage.cast));
    OK(formic_program_destroy(program));
    return stage;
}

static inline formic_agent spawn(Stage stage) {
    formic_agent agent;
    OK(formic_population_spawn(stage.cast, NULL, 0, &agent));
    return agent;
}

static inline void tick(Stage stage) {
    OK(formic_world_tick(stage.world, 0.25));
}

static inline formic_value get(Stage stage, formic_agent agent, const char* name) {
    formic_value value;
    OK(formic_population_get(stage.cast, agent, name, &value));
    return value;
}

static inline int is_in(Stage stage, formic_agent agent, const char* name) {
    formic_state_id state;
    formic_bool inside;
    OK(formic_population_state(stage.cast, name, &state));
    OK(formic_population_is_in(stage.cast, agent, state, &inside));
    return inside;
}

static inline formic_event_id event(Stage stage, const char* name) {
    formic_event_id found;
    OK(formic_population_event(stage.cast, name, &found));
    return found;
}

static inline uint64_t hash(Stage stage) {
    uint64_t digest;
    OK(formic_world_hash(stage.world, &digest));
    return digest;
}

#endif
