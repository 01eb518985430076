// Usage: sentry SENTRY_YAML
// Runs the benchmarks' workload for 1,000 agents, and fails unless it reaches the known totals.
#include <stdio.h>
#include <stdlib.h>

#include <formic.h>

enum { AGENTS = 1000, TICKS = 512 };

typedef struct Total {
    const char* name;
    double expected;
} Total;

static const Total in_states[] = {{"idle", 149},  {"patrol", 86},  {"chase", 161}, {"attack", 54},
                                  {"reload", 53}, {"search", 263}, {"flee", 234},  {NULL, 0}};
static const Total sums[] = {
    {"stamina", 95995}, {"ammo", 4427}, {"x", -1043.984375}, {"alerts", 5126}, {NULL, 0}};

static void must(formic_status status) {
    if (status == FORMIC_OK) return;
    fprintf(stderr, "%s\n", formic_error_message());
    exit(1);
}

static float* floats(formic_population population, const char* name) {
    formic_column column;
    void* data;
    uint32_t rows;
    must(formic_population_column(population, name, FORMIC_TYPE_FLOAT, &column));
    must(formic_column_span(column, &data, &rows));
    return data;
}

static float triangle(uint32_t phase) {
    phase &= 255;
    return (float)(phase < 128 ? phase : 255 - phase);
}

static void write_inputs(uint32_t tick, float* dist, float* hp) {
    for (uint32_t agent = 0; agent < AGENTS; ++agent) {
        uint32_t h = (agent + 1) * 2654435761U;
        h = (h ^ h >> 15) * 2246822519U;
        h ^= h >> 13;
        dist[agent] = triangle(h + tick * (1 + (h >> 8 & 3))) / 2;
        hp[agent] = triangle((h >> 16) + tick);
    }
}

static int differs(const Total* total, double found) {
    printf("%-8s %14.6f%s\n", total->name, found, found == total->expected ? "" : " is wrong");
    return found != total->expected;
}

int main(int count, char** arguments) {
    formic_program program;
    formic_world world;
    formic_population sentries;
    int wrong = 0;
    must(formic_load(count > 1 ? arguments[1] : "sentry.yaml", &program));
    must(formic_world_new(NULL, &world));
    must(formic_world_add(world, program, &sentries));
    must(formic_population_create(sentries, AGENTS, NULL));
    must(formic_world_start(world));

    float* const dist = floats(sentries, "dist");
    float* const hp = floats(sentries, "hp");
    for (uint32_t tick = 0; tick < TICKS; ++tick) {
        write_inputs(tick, dist, hp);
        must(formic_world_tick(world, 1.0 / 64));
    }

    for (const Total* total = in_states; total->name != NULL; ++total) {
        formic_state_id state;
        uint32_t agents;
        must(formic_population_state(sentries, total->name, &state));
        must(formic_population_count_in(sentries, state, &agents));
        wrong += differs(total, agents);
    }
    for (const Total* total = sums; total->name != NULL; ++total) {
        const float* const values = floats(sentries, total->name);
        double sum = 0;
        for (int row = 0; row < AGENTS; ++row) sum += values[row];
        wrong += differs(total, sum);
    }
    must(formic_world_destroy(world));
    must(formic_program_destroy(program));
    return wrong != 0;
}
