// Snapshots, saves, groups, reloads, recordings and the watcher.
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

std::vector<Agent> agents_from(const formic_agent* agents, uint32_t count, const char* name) {
    std::vector<Agent> all;
    all.reserve(count);
    for (const formic_agent agent : required(agents, count, name)) all.push_back(from_c(agent));
    return all;
}

GroupOptions group_options_from(const formic_group_options* options) {
    const formic_group_options given = read_sized(options, &formic_group_options::reserved);
    if (std::ranges::any_of(given.reserved, [](uint8_t byte) { return byte != 0; }))
        refuse(FORMIC_INVALID_ARGUMENT, "'reserved' must be 0");
    return {.outsiders = agents_from(given.outsiders, given.outsider_count, "outsiders"),
            .reseed = given.reseed != 0,
            .drop_unknown_populations = given.drop_unknown_populations != 0};
}

/// The status of a call for these agents, if it has failed.
formic_status failure_for_group(World& engine, std::span<const Agent> agents) {
    return failure_for(std::ranges::all_of(agents, [&](Agent agent) {
        const Population* const population = engine.find(agent);
        return population != nullptr && population->alive(agent);
    }));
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

formic_status formic_world_save_group(formic_world world, const formic_agent* agents, uint32_t count,
                                      const formic_agent* outsiders, uint32_t outsider_count,
                                      const void** data, size_t* bytes) {
    return guarded([&] {
        HostedWorld& hosted = HostedWorld::of(world).idle();
        const std::vector<Agent> group = agents_from(agents, count, "agents");
        const std::vector<Agent> known = agents_from(outsiders, outsider_count, "outsiders");
        const void*& first = required(data, "data");
        size_t& size = required(bytes, "bytes");
        auto saved = hosted.engaged([&] { return hosted.engine().save_group(group, known); });
        if (!saved) return report(failure_for_group(hosted.engine(), group), saved.error());
        hosted.save = std::move(*saved);
        first = hosted.save.data();
        size = hosted.save.size();
        return formic_status{FORMIC_OK};
    });
}

formic_status formic_world_remove_group(formic_world world, const formic_agent* agents, uint32_t count) {
    return guarded([&] {
        HostedWorld& hosted = HostedWorld::of(world).idle();
        const std::vector<Agent> group = agents_from(agents, count, "agents");
        const Status removed = hosted.engaged([&] { return hosted.engine().remove_group(group); });
        return removed ? formic_status{FORMIC_OK}
                       : report(failure_for_group(hosted.engine(), group), removed.error());
    });
}

formic_status formic_world_load_group(formic_world world, const void* data, size_t bytes,
                                      const formic_group_options* options, formic_loaded_group* loaded) {
    return guarded([&] {
        HostedWorld& hosted = HostedWorld::of(world).idle();
        const std::span saved = required(static_cast<const std::byte*>(data), bytes, "data");
        const GroupOptions chosen = group_options_from(options);
        const LoadedGroup group =
            value_of(hosted.engaged([&] { return hosted.engine().load_group(saved, chosen); }));
        if (loaded == nullptr) return;
        lend_migration(hosted, group.migration, &loaded->migration);
        const auto handle_of = [](Agent agent) { return to_c(agent); };
        loaded->agents = hosted.migration.list(group.agents, handle_of).data();
        loaded->before = hosted.migration.list(group.before, handle_of).data();
        loaded->count = static_cast<uint32_t>(group.agents.size());
    });
}

formic_status formic_world_relocated(formic_world world, formic_agent saved, formic_agent* agent) {
    return guarded([&] { required(agent, "agent") = to_c(world_of(world).relocated(from_c(saved))); });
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
