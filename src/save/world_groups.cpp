// The part of `World` that saves, removes and loads groups of agents.
#include <formic/world.hpp>

#include "base/platform/float_mode.hpp"
#include "runtime/world/simulation.hpp"
#include "save/group_loading.hpp"
#include "save/parcels.hpp"

namespace formic {

Result<std::vector<std::byte>> World::save_group(std::span<const Agent> agents,
                                                 std::span<const Agent> outsiders) {
    if (simulation_->busy()) return runtime::Simulation::refuse_while_busy("save a group");
    if (const Status fine = runtime::check_group(*simulation_, agents); !fine) return fine.error();
    const auto group = runtime::capture_group(*simulation_, agents, outsiders);
    if (!group) return group.error();
    std::string file = runtime::signature_of(runtime::group_file);
    const Status packed =
        runtime::Packer().add(file, runtime::ParcelHead::Kind::World, ticks(), runtime::encode(*group));
    if (!packed) return packed.error();
    const std::span bytes = std::as_bytes(std::span(file));
    return std::vector(bytes.begin(), bytes.end());
}

Status World::remove_group(std::span<const Agent> agents) {
    if (simulation_->busy()) return runtime::Simulation::refuse_while_busy("remove a group");
    if (Status fine = runtime::check_group(*simulation_, agents); !fine || agents.empty()) return fine;
    simulation_->take_completions();
    for (const auto& observer : simulation_->observers()) observer->world_replaced();
    const runtime::Simulation::Busy busy(*simulation_);
    for (const std::vector<Agent>& list : runtime::by_population(agents))
        std::ranges::copy(
            list, simulation_->runners()[runtime::population_of(list[0])]->leaving.extend(list.size()));
    simulation_->committer().remove_leaving();
    simulation_->committer().run();
    return {};
}

Result<LoadedGroup> World::load_group(std::span<const std::byte> bytes, const GroupOptions& options) {
    const platform::StandardFloats floats;
    if (simulation_->busy()) return runtime::Simulation::refuse_while_busy("load a group");
    const auto body = runtime::unpack_file({reinterpret_cast<const char*>(bytes.data()), bytes.size()},
                                           runtime::group_file);
    if (!body) return body.error();
    runtime::SavedGroup group;
    if (!runtime::decode(*body, group, runtime::save_version_in_groups) || !group.is_sound())
        return Error("the saved group is damaged");
    return runtime::load_saved_group(*simulation_, std::move(group), options);
}

Agent World::relocated(Agent saved) const {
    return simulation_->relocation ? simulation_->relocation(saved) : saved;
}

}  // namespace formic
