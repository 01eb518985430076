// What the module's files offer each other.
#pragma once

#include "call.hpp"

namespace formic::lua {

// The functions of the module itself.
int make_world(Call& call);
int make_watcher(Call& call);

// The methods of a program that tell what it declares.
int give_reflection(Call& call);
int give_state_path(Call& call);

// The methods of a world that save and reload.
int take_snapshot(Call& call);
int restore_snapshot(Call& call);
int save_to_file(Call& call);
int save_to_bytes(Call& call);
int load_from_file(Call& call);
int load_from_bytes(Call& call);
int save_group(Call& call);
int remove_group(Call& call);
int load_group(Call& call);
int reload_programs(Call& call);
int start_recording(Call& call);
int stop_recording(Call& call);

int give_program(Call& call, const Program& program);
/// Always the same object. Nil for null.
int give_population(Call& call, Population* population);
/// Has a population keep the functions of the program at `index` alive, in place of those of its earlier one.
void adopt_program(Call& call, Population& population, int index);
int make_column(Call& call);

}  // namespace formic::lua
