#include <cstring>
#include <string>

#include <fmt/core.h>

#include "cases.hpp"
#include "sentry_inputs.hpp"
#include "variants.hpp"

namespace formic::bench {
namespace {

/// 100,000 sentries that have had the time to spread over their states.
struct Watch {
    explicit Watch(const Settings& settings)
        : world(make_world({}, settings.target)), sentries(*world.add(load_sentry(Variant::Plain))) {
        *sentries.create(100'000);
        time_ticks(200);
    }

    /// Writing the inputs does not count.
    double time_ticks(int count) {
        double time = 0;
        while (count-- > 0) {
            sentry::write_inputs(static_cast<std::uint32_t>(world.ticks()),
                                 sentries.column<float>("dist")->span(),
                                 sentries.column<float>("hp")->span());
            time += nanoseconds_for([&] { *world.tick(sentry::dt); });
        }
        return time;
    }

    World world;
    Population& sentries;
};

void print_time(std::string_view what, const Samples& nanoseconds) {
    fmt::print("  {:<28}{:>10.3f} ms\n", what, median(nanoseconds) / 1e6);
}

// A tick comes before each copy, as in a game, so that all three find the caches alike.
void measure_rollback(const Settings& settings, Report& report) {
    Watch watch(settings);
    Snapshot snapshot;
    *watch.world.snapshot(snapshot);
    const std::vector<std::byte> from(snapshot.size(), std::byte{1});
    std::vector<std::byte> to(from.size());
    Samples copies;
    Samples snapshots;
    Samples restores;
    for (std::size_t run = 0; run < 20 * settings.runs; ++run) {
        watch.time_ticks(1);
        copies.push_back(nanoseconds_for([&] { std::memcpy(to.data(), from.data(), from.size()); }));
        watch.time_ticks(1);
        snapshots.push_back(nanoseconds_for([&] { *watch.world.snapshot(snapshot); }));
        watch.time_ticks(1);
        restores.push_back(nanoseconds_for([&] { *watch.world.restore(snapshot); }));
    }
    const std::uint64_t hash = watch.world.hash();
    watch.time_ticks(1);
    *watch.world.restore(snapshot);
    report.check(watch.world.hash() == hash && to == from, "the copies equal their originals");

    fmt::print("  {:<28}{:>10}\n", "bytes", snapshot.size());
    print_time("memcpy", copies);
    print_time("snapshot", snapshots);
    print_time("restore", restores);
    report.at_most(2, median_ratio(snapshots, copies), "a snapshot, in memcpys of its bytes");
    report.at_most(2, median_ratio(restores, copies), "a restore, in memcpys of its bytes");
}

// One more variable, another duration, and a state that has agents in it gives way to a new one.
std::string edited_sentry_yaml() {
    std::string yaml = sentry_yaml();
    for (const auto& [before, after] :
         {std::pair<std::string_view, std::string_view>{"vars: {", "vars: {morale: 5, "},
          {"after: 1s", "after: 1.5s"},
          {"to: search", "to: look"},
          {"  search:", "  look:"}})
        yaml.replace(yaml.find(before), before.size(), after);
    return yaml;
}

void measure_reload(const Settings& settings, Report& report) {
    const std::string yaml = edited_sentry_yaml();
    Samples ticks;
    Samples compiles;
    Samples reloads;
    for (std::size_t run = 0; run < settings.runs; ++run) {
        Watch watch(settings);
        ticks.push_back(watch.time_ticks(20) / 20);
        const StateId combat = *watch.sentries.state("combat");
        const StateId search = *watch.sentries.state("search");
        const std::size_t fighting = watch.sentries.count_in(combat);
        const std::size_t searching = watch.sentries.count_in(search);
        std::optional<Program> edited;
        compiles.push_back(nanoseconds_for([&] { edited = *load_text({"sentry.yaml", yaml}); }));
        reloads.push_back(nanoseconds_for([&] { static_cast<void>(*watch.world.reload(edited.value())); }));
        report.check(watch.sentries.count_in(combat) == fighting && searching > 0 &&
                         watch.sentries.count_in(search) == 0,
                     "the reload keeps one state and empties the other");
    }
    print_time("a tick", ticks);
    print_time("compile", compiles);
    print_time("reload", reloads);
    report.at_most(20, median_ratio(reloads, ticks), "a reload, in ticks");
}

void measure_save(const Settings& settings, Report& report) {
    Watch watch(settings);
    std::vector<std::byte> bytes;
    Samples saves;
    Samples loads;
    for (std::size_t run = 0; run < settings.runs; ++run) {
        World later = make_world({}, settings.target);
        *later.add(watch.sentries.program());
        saves.push_back(nanoseconds_for([&] { bytes = *watch.world.save_bytes(); }));
        loads.push_back(nanoseconds_for([&] { static_cast<void>(*later.load_bytes(bytes)); }));
        report.check(later.hash() == watch.world.hash(), "the loaded world equals the saved one");
    }
    fmt::print("  {:<28}{:>10}\n", "bytes", bytes.size());
    print_time("save", saves);
    print_time("load", loads);
}

}  // namespace

std::vector<Case> saving_cases() {
    return {
        {"rollback/100k", "a snapshot and a restore, against a memcpy of as many bytes", measure_rollback},
        {"reload/100k", "moving the sentries to an edited behaviour, against their tick", measure_reload},
        {"save/100k", "a portable save and its load, in memory", measure_save},
    };
}

}  // namespace formic::bench
