// Snapshots, saves, reloads, recordings and the watcher.
#include <formic/watcher.hpp>

#include "conversions.hpp"
#include "hosted_world.hpp"

using namespace formic;
using namespace formic::c;

static_assert(static_cast<int>(Change::Part::Squad) == FORMIC_PART_SQUAD &&
              static_cast<int>(Change::Part::Behavior) == FORMIC_PART_BEHAVIOR &&
              static_cast<int>(Change::Fate::Dropped) == FORMIC_FATE_DROPPED);

namespace {

struct HostedWatcher {
    formic_world world;
    std::shared_ptr<Watcher> watcher;  // A poll shares it, as a host function may destroy it meanwhile.
};

Snapshot& snapshot_of(formic_snapshot snapshot) {
    return *static_cast<Snapshot*>(Handles::find(Kind::Snapshot, snapshot.id));
}

void lend_migration(HostedWorld& hosted, const Migration& migration, formic_migration* into) {
    if (into == nullptr) return;
    Loans& loans = hosted.migration;
    loans.clear();
    const auto changes = loans.list(migration.changes, [&](const Change& change) {
        return formic_change{loans.text(change.behavior),
                             loans.text(change.name),
                             loans.text(change.detail),
                             static_cast<formic_part>(change.part),
                             static_cast<formic_fate>(change.fate),
                             static_cast<uint32_t>(change.agents)};
    });
    *into = {loans.text(migration.message()), changes.data(), static_cast<uint32_t>(changes.size())};
}

LoadOptions load_options_from(const formic_load_options* options) {
    const formic_load_options given = read_sized(options, &formic_load_options::reserved);
    if (std::ranges::any_of(given.reserved, [](uint8_t byte) { return byte != 0; }))
        refuse(FORMIC_INVALID_ARGUMENT, "'reserved' must be 0");
    return {.drop_unknown_populations = given.drop_unknown_populations != 0};
}

template <class Call>
void migrate(formic_world world, formic_migration* into, const Call& call) {
    HostedWorld& hosted = HostedWorld::of(world).idle();
    lend_migration(hosted, value_of(hosted.engaged([&] { return call(hosted.engine()); })), into);
}

}  // namespace

formic_status formic_snapshot_new(formic_snapshot* snapshot) {
    return guarded([&] {
        formic_snapshot& made = required(snapshot, "snapshot");
        made = {adopt(Kind::Snapshot, std::make_unique<Snapshot>())};
    });
}

formic_status formic_snapshot_size(formic_snapshot snapshot, size_t* bytes) {
    return guarded([&] { required(bytes, "bytes") = snapshot_of(snapshot).size(); });
}

formic_status formic_snapshot_destroy(formic_snapshot snapshot) {
    return guarded([&] { destroy<Snapshot>(Kind::Snapshot, snapshot.id); });
}

formic_status formic_world_snapshot(formic_world world, formic_snapshot into) {
    return guarded([&] { return status_of(idle_world(world).snapshot(snapshot_of(into))); });
}

formic_status formic_world_restore(formic_world world, formic_snapshot snapshot) {
    return guarded([&] {
        HostedWorld& hosted = HostedWorld::of(world).idle();
        const Snapshot& taken = snapshot_of(snapshot);
        return status_of(hosted.engaged([&] { return hosted.engine().restore(taken); }));
    });
}

formic_status formic_world_save(formic_world world, const char* path) {
    return guarded([&] {
        HostedWorld& hosted = HostedWorld::of(world).idle();
        const std::string_view file = required_text(path, "path");
        return status_of(hosted.engaged([&] { return hosted.engine().save(file); }));
    });
}

formic_status formic_world_save_bytes(formic_world world, const void** data, size_t* bytes) {
    return guarded([&] {
        HostedWorld& hosted = HostedWorld::of(world).idle();
        const void*& first = required(data, "data");
        size_t& size = required(bytes, "bytes");
        hosted.save = value_of(hosted.engaged([&] { return hosted.engine().save_bytes(); }));
        first = hosted.save.data();
        size = hosted.save.size();
    });
}

formic_status formic_world_load(formic_world world, const char* path, formic_migration* migration) {
    return formic_world_load_with(world, path, nullptr, migration);
}

formic_status formic_world_load_bytes(formic_world world, const void* data, size_t bytes,
                                      formic_migration* migration) {
    return formic_world_load_bytes_with(world, data, bytes, nullptr, migration);
}

formic_status formic_world_load_with(formic_world world, const char* path, const formic_load_options* options,
                                     formic_migration* migration) {
    return guarded([&] {
        const std::string_view file = required_text(path, "path");
        const LoadOptions chosen = load_options_from(options);
        migrate(world, migration, [&](World& engine) { return engine.load(file, chosen); });
    });
}

formic_status formic_world_load_bytes_with(formic_world world, const void* data, size_t bytes,
                                           const formic_load_options* options, formic_migration* migration) {
    return guarded([&] {
        const std::span save = required(static_cast<const std::byte*>(data), bytes, "data");
        const LoadOptions chosen = load_options_from(options);
        migrate(world, migration, [&](World& engine) { return engine.load_bytes(save, chosen); });
    });
}

formic_status formic_world_reload(formic_world world, const formic_program* programs, uint32_t count,
                                  formic_migration* migration) {
    return guarded([&] {
        std::vector<Program> edited;
        for (const formic_program program : required(programs, count, "programs"))
            edited.push_back(program_of(program));
        migrate(world, migration, [&](World& engine) { return engine.reload(edited); });
    });
}

formic_status formic_world_record(formic_world world, const char* path,
                                  const formic_record_options* options) {
    return guarded([&] {
        HostedWorld& hosted = HostedWorld::of(world).idle();
        const std::string_view file = required_text(path, "path");
        const formic_record_options given = read_sized(options, &formic_record_options::note);
        RecordOptions chosen;
        if (given.keyframe_interval != 0) chosen.keyframe_interval = given.keyframe_interval;
        if (given.detailed_rows != 0)
            chosen.detailed_rows = static_cast<uint32_t>(std::max(given.detailed_rows, 0));
        if (given.note != nullptr) chosen.note = given.note;
        return status_of(hosted.engaged([&] { return hosted.engine().record(file, chosen); }));
    });
}

formic_status formic_world_stop_recording(formic_world world) {
    return guarded([&] { return status_of(idle_world(world).stop_recording()); });
}

formic_status formic_watcher_new(formic_world world, formic_watcher* watcher) {
    return guarded([&] {
        formic_watcher& made = required(watcher, "watcher");
        HostedWatcher hosted{world, std::make_shared<Watcher>(idle_world(world))};
        made = {adopt(Kind::Watcher, std::make_unique<HostedWatcher>(std::move(hosted)))};
    });
}

formic_status formic_watcher_poll(formic_watcher watcher, formic_bool* reloaded,
                                  formic_migration* migration) {
    return guarded([&] {
        const HostedWatcher held = *static_cast<HostedWatcher*>(Handles::find(Kind::Watcher, watcher.id));
        HostedWorld& hosted = HostedWorld::of(held.world).idle();
        formic_bool& happened = required(reloaded, "reloaded");
        auto outcome = hosted.engaged([&] { return held.watcher->poll(); });
        const bool any = outcome.has_value();
        if (any) lend_migration(hosted, value_of(std::move(*outcome)), migration);
        happened = any;
    });
}

formic_status formic_watcher_destroy(formic_watcher watcher) {
    return guarded([&] { destroy<HostedWatcher>(Kind::Watcher, watcher.id); });
}
