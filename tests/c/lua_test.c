// The library reads behaviours in Lua, and an error in one faults its agent.
#include "checks.h"

int main(void) {
    write_file("counter.lua",
               "return {behavior = 'counter', vars = {n = 0}, update = function(self)\n"
               "    if self.n == 1 then error('enough') end\n"
               "    self.n = self.n + 1\n"
               "end}\n");
    formic_program program;
    Stage stage;
    OK(formic_load("counter.lua", &program));
    OK(formic_world_new(NULL, &stage.world));
    OK(formic_world_add(stage.world, program, &stage.cast));
    OK(formic_program_destroy(program));
    const formic_agent agent = spawn(stage);
    tick(stage);
    CHECK(get(stage, agent, "n").as.real == 1);
    FAILS(formic_world_tick(stage.world, 1), FORMIC_FAULTED, "counter.lua:2");
    OK(formic_world_destroy(stage.world));
    return 0;
}
