// The part of `World` that takes snapshots, saves, loads and reloads.
#include <formic/world.hpp>

#include "base/output_file.hpp"
#include "base/platform/float_mode.hpp"
#include "runtime/world/simulation.hpp"
#include "save/bytes.hpp"
#include "save/parcels.hpp"
#include "save/rebuild.hpp"

namespace formic {
namespace runtime {

class Rollback {
public:
    static void take(Simulation& simulation, Snapshot& snapshot) {
        simulation.take_completions();
        SnapshotStream stream(snapshot.bytes_);
        simulation.copy(stream);
        snapshot.layout_ = simulation.layout();
    }

    static Status restore(Simulation& simulation, const Snapshot& snapshot) {
        if (snapshot.bytes_.empty()) return Error("the snapshot is empty");
        if (snapshot.layout_.lock() != simulation.layout())
            return Error("the snapshot is of another world, or from before an add, a load or a reload");
        SnapshotStream stream(snapshot.bytes_.data());
        simulation.copy(stream);

        return {};
    }
};

namespace {

Result<std::string> pack_world(Simulation& simulation) {
    if (simulation.busy()) return Simulation::refuse_while_busy("save its world");
    const auto saved = capture_for_file(simulation);
    if (!saved) return saved.error();
    std::string file = signature_of(save_file);
    const Status packed =
        Packer().add(file, ParcelHead::Kind::World, simulation.context().ticks, encode(*saved));
    if (!packed) return packed.error();
    return file;
}

Result<Migration> unpack_world(Simulation& simulation, std::string_view file, const LoadOptions& options) {
    const platform::StandardFloats floats;
    if (simulation.busy()) return Simulation::refuse_while_busy("load a save");
    auto body = unpack_file(file, save_file);
    if (!body) return body.error();
    SavedWorld saved;
    if (!decode(std::exchange(*body, {}), saved, version_in(file)) || !restore_dead_rows(saved) ||
        !saved.is_sound())
        return Error("the save is damaged");
    return load_world(simulation, std::move(saved), options);
}

Result<std::string> read_save(const std::string& path) {
    const FileHandle stream(std::fopen(path.c_str(), "rb"), &std::fclose);
    if (!stream) return file_failure(path, "read");
    std::string bytes;
    std::vector<char> chunk(std::size_t{1} << 16U);
    do {
        bytes.append(chunk.data(), std::fread(chunk.data(), 1, chunk.size(), stream.get()));
        if (std::ferror(stream.get()) != 0) return file_failure(path, "read");
    } while (std::feof(stream.get()) == 0 && bytes.size() <= largest_parcel &&
             !objection_to(bytes, save_file));
    return bytes;
}

}  // namespace
}  // namespace runtime

using runtime::Simulation;

Status World::snapshot(Snapshot& into) const {
    if (simulation_->busy()) return Simulation::refuse_while_busy("take a snapshot");
    runtime::Rollback::take(*simulation_, into);
    return {};
}

Status World::restore(const Snapshot& snapshot) {
    if (simulation_->busy()) return Simulation::refuse_while_busy("restore a snapshot");
    return runtime::Rollback::restore(*simulation_, snapshot);
}

Status World::save(std::string_view path) {
    const auto file = runtime::pack_world(*simulation_);
    return file ? write_file(std::string(path), *file) : file.error();
}

Result<std::vector<std::byte>> World::save_bytes() {
    const auto file = runtime::pack_world(*simulation_);
    if (!file) return file.error();
    const std::span bytes = std::as_bytes(std::span(*file));
    return std::vector(bytes.begin(), bytes.end());
}

Result<Migration> World::load(std::string_view path, const LoadOptions& options) {
    const auto file = runtime::read_save(std::string(path));
    if (!file) return file.error();
    auto migration = runtime::unpack_world(*simulation_, *file, options);
    if (migration || !migration.error().diagnostics().front().file.empty()) return migration;
    return error_in(std::string(path), migration.error().diagnostics().front().text);
}

Result<Migration> World::load_bytes(std::span<const std::byte> bytes, const LoadOptions& options) {
    return runtime::unpack_world(*simulation_, {reinterpret_cast<const char*>(bytes.data()), bytes.size()},
                                 options);
}

Result<Migration> World::reload(std::span<const Program> programs) {
    const platform::StandardFloats floats;
    if (simulation_->busy()) return Simulation::refuse_while_busy("reload a behaviour");
    return runtime::reload_world(*simulation_, programs);
}

}  // namespace formic
