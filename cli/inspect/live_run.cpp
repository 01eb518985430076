#include "inspect/live_run.hpp"

#include <limits>
#include <thread>

#include <formic/inspector.hpp>
#include <formic/watcher.hpp>

#include "console.hpp"
#include "formats/files.hpp"
#include "inspect/findings.hpp"
#include "inspector/live.hpp"
#include "tools/scenario/read.hpp"
#include "tools/scenario/stage.hpp"

namespace formic::cli {
namespace {

using inspector::Notice;

constexpr std::chrono::milliseconds serving_interval{5};
constexpr std::chrono::milliseconds watching_interval{100};
// A run that is further behind does not race to catch up.
constexpr std::chrono::milliseconds longest_lag{250};

/// Plays the game's part between the ticks of a scenario. What the run has to say goes to the page.
class Attendant final : public scenario::Listener {
public:
    Attendant(const InspectCommand& command, double dt) : command_(command), dt_(dt) {}

    /// Waits until the next tick is due. False ends the run.
    bool attend(scenario::Stage& stage) {
        if (!server_ && !(status = attach(stage))) return false;
        while (!interrupted()) {
            const Clock::time_point now = Clock::now();
            if (now >= next_watch_) watch(stage.world());
            const bool may_tick = live_->poll();
            const auto due =
                last_tick_ + std::chrono::duration_cast<Clock::duration>(
                                 std::chrono::duration<double>(std::min(dt_ / live_->speed(), 3600.0)));
            if (may_tick && now >= due) {
                last_tick_ = std::exchange(has_rested_, false) ? now : std::max(due, now - longest_lag);
                return true;
            }
            has_rested_ = has_rested_ || !may_tick;
            std::this_thread::sleep_until(may_tick ? std::min(due, now + serving_interval)
                                                   : now + serving_interval);
        }
        return false;
    }

    void ticked(std::uint64_t /*done*/, std::uint64_t /*total*/) override { live_->keep_tick(); }
    void migrated(const scenario::MigrationReport& report) override {
        if (session_) session_->board.show_reload(report.migration);
    }
    void refused(const Error& error) override {
        write_error(error);
        for (const Diagnostic& diagnostic : error.diagnostics())
            untold_.push_back({Notice::Kind::Scenario, Notice::Severity::Error, diagnostic});
    }
    void failed(const Diagnostic& failure) override { refused(Error(std::vector{failure})); }

    Status status;

private:
    using Clock = std::chrono::steady_clock;

    Status attach(scenario::Stage& stage) {
        session_.emplace(title_of(command_), naming_by(stage.names()));
        live_.emplace(*session_, stage.world(),
                      command_.history.value_or(InspectorOptions().history_megabytes));
        live_->keep_pace(command_.paused);
        watcher_.emplace(stage.world());
        auto server = serve(*session_, command_);
        if (!server) return server.error();
        server_ = std::move(*server);
        last_tick_ = Clock::now();
        return {};
    }

    void watch(World& world) {
        if (const auto outcome = watcher_->poll()) session_->board.show_reload(*outcome);
        for (Notice& notice : std::exchange(untold_, {})) session_->board.add(std::move(notice));
        findings_.keep_up(world, session_->board);
        next_watch_ = Clock::now() + watching_interval;
    }

    const InspectCommand& command_;
    double dt_;
    std::optional<inspector::Session> session_;
    std::optional<inspector::Live> live_;
    std::optional<Watcher> watcher_;
    Findings findings_;
    std::unique_ptr<inspector::Server> server_;
    std::vector<Notice> untold_;
    Clock::time_point last_tick_;
    Clock::time_point next_watch_;
    bool has_rested_ = false;
};

Result<scenario::Scenario> read_plan(const InspectCommand& command) {
    const auto file = formats::read_file(command.file);
    if (!file) return file.error();
    if (command.export_to)
        return error_in(command.file, "--export takes a recording, which 'formic run --record' makes");
    return scenario::plan_for(*file, command.agents, command.host);
}

}  // namespace

Status inspect_live(const InspectCommand& command) {
    Result<scenario::Scenario> plan = read_plan(command);
    if (!plan) return plan.error();
    plan->seed = command.seed.value_or(plan->seed);
    plan->steps.emplace_back(scenario::Advance{std::numeric_limits<std::uint64_t>::max()});
    Attendant attendant(command, plan->dt);
    const scenario::RunOptions options{
        .threads = static_cast<std::uint32_t>(command.threads.value_or(1)),
        .before_tick = [&](scenario::Stage& stage) { return attendant.attend(stage); },
        .saves_in_memory = true};
    const Result<scenario::Summary> summary = scenario::run(*plan, options, attendant);
    return summary ? attendant.status : summary.error();
}

}  // namespace formic::cli
