#include <unistd.h>

#include <atomic>
#include <filesystem>
#include <random>
#include <thread>

#include <fmt/core.h>
#include <httplib.h>

#include <formic/inspector.hpp>

#include "cases.hpp"
#include "inspector/server.hpp"
#include "inspector/session.hpp"
#include "sentry_inputs.hpp"

namespace formic::bench {
namespace {

constexpr double frame_seconds = 1.0 / 60;

/// Ants that fetch leaves, and one spider.
struct Anthill {
    Anthill(std::size_t size, const Settings& settings) : world(make_world({}, settings.target)) {
        const std::string folder = FORMIC_BENCH_DIR "/../examples/ant/";
        const Agent spider = *world.add(*load(folder + "spider.yaml"))->spawn({{"position", Vec2{10, 0}}});
        Population& ants = *world.add(*load(folder + "ant.yaml"));
        std::minstd_rand dice;
        std::uniform_real_distribution<float> place(-20, 20);
        for (const Agent ant : *ants.create(size)) {
            *ants.set(ant, "threat", spider);
            *ants.set(ant, "leaf", Vec2{place(dice), place(dice)});
        }
        followed = ants.agent_at(7);
    }
    void prepare() {}

    World world;
    Agent followed;
};

struct Garrison {
    Garrison(std::size_t size, const Settings& settings)
        : world(make_world({}, settings.target)), sentries(*world.add(load_sentry(Variant::Plain))) {
        followed = sentries.create(size)->at(7);
    }
    void prepare() {
        sentry::write_inputs(static_cast<std::uint32_t>(world.ticks()),
                             sentries.column<float>("dist")->span(), sentries.column<float>("hp")->span());
    }

    World world;
    Population& sentries;
    Agent followed;
};

class Visitor {
public:
    Visitor(const std::string& url, Agent agent)
        : client_(url.substr(0, url.rfind('/'))),
          query_(fmt::format("{}&agent={}.{}", url.substr(url.find('?')), agent.row, agent.generation)) {}

    /// Whether the answer has `wanted` in it.
    bool ask(const std::string& route, const std::string& more, std::string_view wanted) {
        const httplib::Result answer = client_.Get("/api/" + route + query_ + more);
        return answer && answer->body.find(wanted) != std::string::npos;
    }

private:
    httplib::Client client_;
    std::string query_;
};

// The worlds take turns at 60 frames a second. The cost comes in bursts, so each run is a sum over a second.
template <class Crowd>
void measure_attached(const Settings& settings, Report& report) {
    constexpr std::size_t size = 100'000;
    constexpr int frames_a_run = 60;
    Crowd plain(size, settings);
    Crowd watched(size, settings);
    for (Crowd* crowd : {&plain, &watched}) {
        for (int tick = 0; tick < 200; ++tick) crowd->prepare(), *crowd->world.tick(frame_seconds);
    }
    std::optional<Inspector> inspector = *Inspector::attach(watched.world, {.history_megabytes = 0});
    const auto time_frame = [&](Crowd& crowd) {
        crowd.prepare();
        return nanoseconds_for([&] {
            if (&crowd == &plain || inspector->poll()) *crowd.world.tick(frame_seconds);
        });
    };
    std::size_t explained = 0;
    std::jthread page([&, visitor = std::make_unique<Visitor>(inspector->url(), watched.followed)](
                          const std::stop_token& stop) {
        for (int round = 0; !stop.stop_requested(); ++round) {
            explained += visitor->ask("frame", "&view=-12,-12,12,12", R"("explained":true)") ? 1 : 0;
            if (round % 4 != 0) continue;
            visitor->ask("search", "&text=", {});
            visitor->ask("history", "&from=0", {});
        }
    });
    Samples alone(3 * settings.runs);
    Samples attached(alone.size());
    auto due = std::chrono::steady_clock::now();
    for (std::size_t frame = 0; frame < frames_a_run * alone.size(); ++frame) {
        for (Crowd* crowd : {&plain, &watched}) {
            std::this_thread::sleep_until(due += std::chrono::microseconds(500'000 / frames_a_run));
            (crowd == &plain ? alone : attached)[frame / frames_a_run] += time_frame(*crowd) / frames_a_run;
        }
    }
    page.request_stop();
    inspector.reset();
    page.join();
    report.check(explained >= alone.size() && plain.world.hash() == watched.world.hash(),
                 "the page was served, and the world came to the same end");

    fmt::print("  {:<28}{:>10.3f} ms\n", "a tick", median(alone) / 1e6);
    fmt::print("  {:<28}{:>10.3f} ms, at {:.1f} pictures a second\n", "with a page open",
               median(attached) / 1e6, static_cast<double>(explained) / static_cast<double>(alone.size()));
    report.at_most(1.1, median_ratio(attached, alone), "a tick with a page open, in ticks");
}

std::string temporary_recording() {
    return std::filesystem::temp_directory_path() / fmt::format("formic-bench-{}.rec", getpid());
}

// Each run is long enough to have its share of keyframes.
template <class Crowd>
void compare_recorded(std::size_t size, std::optional<double> goal, const Settings& settings,
                      Report& report) {
    const std::size_t ticks_a_run = RecordOptions().keyframe_interval * (size < 10'000 ? 10 : 1);
    constexpr std::size_t ticks_a_turn = 20;
    Crowd plain(size, settings);
    Crowd recorded(size, settings);
    Crowd inspected(size, settings);
    const std::string path = temporary_recording();
    *recorded.world.record(path);
    Inspector inspector = *Inspector::attach(inspected.world);
    const auto time_turn = [&](Crowd& crowd) {
        double time = 0;
        for (std::size_t tick = 0; tick < ticks_a_turn; ++tick) {
            crowd.prepare();
            time += nanoseconds_for([&] {
                if (&crowd != &inspected || inspector.poll()) *crowd.world.tick(frame_seconds);
            });
        }
        return time / static_cast<double>(ticks_a_run);
    };
    Samples alone(settings.runs);
    Samples with_file(settings.runs);
    Samples with_inspector(settings.runs);
    for (std::size_t tick = 0; tick < settings.runs * ticks_a_run; tick += ticks_a_turn) {
        alone[tick / ticks_a_run] += time_turn(plain);
        with_file[tick / ticks_a_run] += time_turn(recorded);
        with_inspector[tick / ticks_a_run] += time_turn(inspected);
    }
    *recorded.world.stop_recording();
    report.check(recorded.world.hash() == plain.world.hash() && inspected.world.hash() == plain.world.hash(),
                 "the worlds came to the same end");
    fmt::print("  {:<28}{:>10.1f} us\n", "a tick", median(alone) / 1e3);
    fmt::print("  {:<28}{:>10.1f} us, and {} bytes\n", "recorded", median(with_file) / 1e3,
               std::filesystem::file_size(path) / recorded.world.ticks());
    fmt::print("  {:<28}{:>10.1f} us\n", "recorded by the inspector", median(with_inspector) / 1e3);
    std::filesystem::remove(path);
    if (!goal) return;
    report.at_most(*goal, median_ratio(with_file, alone), "a recorded tick, in ticks");
    report.at_most(*goal, median_ratio(with_inspector, alone), "a tick that the inspector records, in ticks");
}

template <class Crowd>
auto measure_recorded(std::size_t size, std::optional<double> goal) {
    return [=](const Settings& settings, Report& report) {
        compare_recorded<Crowd>(size, goal, settings, report);
    };
}

// Just after a keyframe is the worst place, since the ticks before it are run too, for the rates.
void measure_seek(const Settings& settings, Report& report) {
    constexpr std::uint64_t ticks = 10 * 60 * 60;
    const std::string path = temporary_recording();
    Anthill hill(1000, settings);
    *hill.world.record(path);
    while (hill.world.ticks() < ticks) *hill.world.tick(frame_seconds);
    *hill.world.stop_recording();

    inspector::Session session("seek");
    *session.open_recording(path);
    const auto server = *inspector::Server::start(session, 0);
    Visitor visitor(server->url(), hill.followed);
    Samples seeks;
    bool explained = true;
    const std::uint64_t interval = RecordOptions().keyframe_interval;
    for (std::size_t run = 0; run < 4 * settings.runs; ++run) {
        const std::uint64_t tick = ticks - interval * (1 + run * 7 % (ticks / interval - 1)) + 30;
        seeks.push_back(nanoseconds_for([&] {
            explained =
                visitor.ask("frame", fmt::format("&tick={}", tick), R"("explained":true)") && explained;
        }));
    }
    report.check(explained, "each tick was reached and explained");
    fmt::print("  {:<28}{:>10}\n", "bytes", std::filesystem::file_size(path));
    std::filesystem::remove(path);
    report.at_most(200, median(seeks) / 1e6, "a seek to the worst place, in ms");
}

}  // namespace

std::vector<Case> inspector_cases() {
    return {
        {"inspect/ants", "100,000 ants with a page open, against the same without",
         measure_attached<Anthill>},
        {"inspect/sentry", "the same for 100,000 sentries", measure_attached<Garrison>},
        {"inspect/seek", "a seek in ten recorded minutes of 1,000 ants", measure_seek},
        {"record/ants", "100,000 ants that are recorded, against the same that are not",
         measure_recorded<Anthill>(100'000, 2)},
        {"record/few-ants", "the same for 1,000", measure_recorded<Anthill>(1000, 2)},
        {"record/sentry", "the same for 100,000 sentries, all of whose inputs change in each tick",
         measure_recorded<Garrison>(100'000, std::nullopt)},
    };
}

}  // namespace formic::bench
