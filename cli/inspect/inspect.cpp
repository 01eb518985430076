// `formic inspect`.
#include <fstream>
#include <future>
#include <limits>
#include <thread>
#include <vector>

#include <fmt/core.h>

#include <formic/inspector.hpp>
#include <formic/watcher.hpp>

#include "commands.hpp"
#include "console.hpp"
#include "formats/files.hpp"
#include "inspector/live.hpp"
#include "inspector/server.hpp"
#include "save/parcels.hpp"
#include "tools/analysis/check.hpp"
#include "tools/scenario/find.hpp"
#include "tools/scenario/read.hpp"
#include "tools/scenario/run.hpp"
#include "tools/scenario/stage.hpp"

namespace formic::cli {
namespace {

using inspector::Notice;

constexpr std::chrono::milliseconds serving_interval{5};
constexpr std::chrono::milliseconds watching_interval{100};
// A run that is further behind does not race to catch up.
constexpr std::chrono::milliseconds longest_lag{250};

std::string title_of(const InspectCommand& command) {
    return command.file.substr(command.file.rfind('/') + 1);
}

inspector::Naming naming_by(const scenario::Namebook& names) {
    return [names](std::string_view behavior, Agent agent) { return names.name_of(behavior, agent); };
}

/// Starts the server, and prints its address.
Result<std::unique_ptr<inspector::Server>> serve(inspector::Session& session, const InspectCommand& command) {
    auto server = inspector::Server::start(session, static_cast<std::uint16_t>(command.port.value_or(0)));
    if (!server) return server;
    go_live();
    write_note("Open this address in a browser. Ctrl-C ends the inspector.\n");
    write_output((*server)->url() + '\n');
    return server;
}

bool is_recording(const std::string& path) {
    std::string start(runtime::recording_file.magic.size(), '\0');
    std::ifstream(path, std::ios::binary).read(start.data(), static_cast<std::streamsize>(start.size()));
    return start == runtime::recording_file.magic;
}

Status write_export(const InspectCommand& command, inspector::Session& session, Replay& replay,
                    const scenario::Namebook& names) {
    const std::string& path = *command.export_to;
    if (const auto objection = scenario::objection_to_writing(path, {&command.file, 1}, ".html"))
        return error_in(path, *objection);
    if (command.exported_agents.size() > inspector::most_exported_agents)
        return Error(fmt::format("an export can have at most {} agents", inspector::most_exported_agents));
    if (Status reached = replay.seek(session.board.standing().tick); !reached) return reached;
    std::vector<Agent> agents;
    for (const std::string& name : command.exported_agents) {
        const Result<Agent> agent = names.find(replay.world(), name);
        if (!agent) return agent.error();
        if (std::ranges::find(agents, *agent) == agents.end()) agents.push_back(*agent);
    }
    const Result<std::string> page = inspector::export_page(session, std::move(agents), show_progress);
    if (!page) return page.error();
    if (const inspector::Standing end = session.board.standing(); !end.past_note.empty())
        write_note(fmt::format("{}: warning: the page ends at tick {}. {}\n", command.file, end.tick,
                               end.past_note));
    return write_file(path, *page);
}

Status inspect_recording(const InspectCommand& command) {
    if (command.agents || command.seed || command.threads || command.history || command.host ||
        command.paused)
        return error_in(command.file, "a recording takes only --port, --export and --agent");
    Result<Replay> replay = Replay::open(command.file);
    if (!replay) return replay.error();
    const auto names = scenario::Namebook::from_note(replay->note());
    inspector::Session session(title_of(command), naming_by(names));
    if (Status opened = session.open_recording(command.file); !opened) return opened;
    if (command.export_to) return write_export(command, session, *replay, names);
    const auto server = serve(session, command);
    if (!server) return server.error();
    while (!interrupted()) std::this_thread::sleep_for(std::chrono::milliseconds(50));
    return {};
}

std::vector<Notice> notices_about(const std::vector<Program>& programs) {
    std::vector<Notice> notices;
    const auto findings = analysis::check(programs);
    if (!findings) {
        for (const Diagnostic& diagnostic : findings.error().diagnostics())
            notices.push_back({Notice::Kind::Check, Notice::Severity::Error, diagnostic});
        return notices;
    }
    for (const analysis::Finding& finding : *findings) {
        notices.push_back(
            {Notice::Kind::Check, finding.unknown ? Notice::Severity::Info : Notice::Severity::Warning,
             finding.where.diagnose(fmt::format("{} [{}]", finding.text, name_of(finding.kind))),
             finding.behavior});
        if (!finding.paths.empty()) notices.back().state = finding.paths.front();
    }
    return notices;
}

/// Keeps what `formic check` finds in a world's behaviours on a board. The solver is slow, so it has a
/// thread.
class Findings {
public:
    /// Call it now and then.
    void keep_up(World& world, inspector::Board& board) {
        std::vector<Program> programs;
        for (const Population* population : world.populations()) programs.push_back(population->program());
        const bool is_current = programs == checked_;
        if (!is_current) board.replace(Notice::Kind::Check, {});
        if (coming_.valid()) {
            if (coming_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return;
            std::vector<Notice> found = coming_.get();
            if (is_current) board.replace(Notice::Kind::Check, std::move(found));
        }
        if (!is_current) coming_ = std::async(std::launch::async, notices_about, checked_ = programs);
    }

private:
    std::vector<Program> checked_;
    std::future<std::vector<Notice>> coming_;
};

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

/// Runs a behaviour or a scenario in real time, under the inspector, until Ctrl-C.
Status inspect_live(const InspectCommand& command) {
    const auto file = formats::read_file(command.file);
    if (!file) return file.error();
    if (command.export_to)
        return error_in(command.file, "--export takes a recording, which 'formic run --record' makes");
    Result<scenario::Scenario> plan = scenario::plan_for(*file, command.agents, command.host);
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

}  // namespace

Status execute(const InspectCommand& command) {
    if (const auto page = inspector::page(); !page) return page.error();
    return is_recording(command.file) ? inspect_recording(command) : inspect_live(command);
}

}  // namespace formic::cli
