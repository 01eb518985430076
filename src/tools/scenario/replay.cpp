// Replays a recording, and reports on it by the names of the scenario that made it.
#include <algorithm>

#include <formic/replay.hpp>

#include "record/recording_file.hpp"
#include "tools/scenario/chronicle.hpp"
#include "tools/scenario/namebook.hpp"
#include "tools/scenario/observe.hpp"
#include "tools/scenario/run.hpp"

namespace formic::scenario {
namespace {

std::string why_untested(AgentStatus status) {
    switch (status) {
    case AgentStatus::Dead: return "it is dead";
    case AgentStatus::Paused: return "it is paused";
    case AgentStatus::Finished: return "it has finished";
    case AgentStatus::Faulted: return "it has faulted";
    case AgentStatus::Running: break;
    }
    return "no event came for it, and it had no condition to test or no turn";
}

// A load sets the world's own count.
Result<std::uint64_t> count_ticks(const std::string& path) {
    using replay::RecordingFile;
    const Result<RecordingFile> recording = RecordingFile::open(path);
    if (!recording) return recording.error();
    const auto is_tick = [](const RecordingFile::Parcel& parcel) {
        return parcel.head.kind == RecordingFile::Kind::Tick;
    };
    return static_cast<std::uint64_t>(
        std::count_if(recording->parcels().begin(), recording->parcels().end(), is_tick));
}

class Viewer {
public:
    Viewer(Replay& replay, const ReplayOptions& options, Listener& listener)
        : replay_(replay),
          options_(options),
          listener_(listener),
          names_(Namebook::from_note(replay.note())) {}

    Result<ReplaySummary> view(const std::string& path) {
        world().set_tracing(options_.trace);
        const Status status = !options_.tick ? play_all(path)
                              : options_.why ? explain()
                                             : visit(*options_.tick);
        if (!status && (!replay_.difference() || goes_on())) return status.error();
        summary_.went_on = goes_on();
        summary_.file = path;
        summary_.tick = world().ticks();
        summary_.time = world().time();
        summary_.cut_short = replay_.cut_short();
        summary_.hash = world().hash();
        for (const Population* population : world().populations())
            summary_.populations.push_back(take_census(*population));
        if (const std::optional<Difference>& found = replay_.difference()) {
            summary_.difference = {found->tick, found->behavior,
                                   found->agent != Agent{} ? names_.name_of(world(), found->agent) : "",
                                   found->variable, found->text};
        }
        return summary_;
    }

private:
    World& world() { return replay_.world(); }

    [[nodiscard]] bool goes_on() const {
        return replay_.from_earlier_release() && options_.replacements.empty();
    }

    Status play_all(const std::string& path) {
        const Result<std::uint64_t> total = count_ticks(path);
        if (!total) return total.error();
        std::uint64_t& matched = summary_.matched.emplace(0);
        for (std::uint64_t played = 0; !replay_.finished();) {
            const bool differed = replay_.difference().has_value();
            Status same = replay_.step();
            if (goes_on() && !differed && replay_.difference()) same = {};
            if (played == *total) return same;  // Only what the host did after the last tick was left.
            trace_unless_damaged(same);
            if (!same) return same;
            if (!replay_.difference()) ++matched;
            listener_.ticked(++played, *total);
        }
        return {};
    }

    Status visit(std::uint64_t tick) {
        Status same = replay_.seek(tick);
        trace_unless_damaged(same);
        return same;
    }

    void trace_unless_damaged(const Status& status) {
        if (!options_.trace || (!status && !replay_.difference())) return;
        narrate(world(), names_, listener_);
        for (const Fault& fault : world().faults()) {
            FaultReport report = report_fault(world(), names_, fault);
            report.earlier = faults_++;
            listener_.faulted(report);
        }
    }

    bool lives(const Result<Agent>& agent) { return agent && world().find(*agent)->alive(*agent); }

    // The tick that differs has run, and is the one most worth explaining.
    Status reach(std::uint64_t tick) {
        const Status same = replay_.seek(tick);
        return replay_.difference() && replay_.difference()->tick == tick ? Status() : same;
    }

    Status explain() {
        const std::uint64_t tick = *options_.tick;
        if (Status status = reach(tick); !status) return status;
        Result<Agent> agent = names_.find(world(), *options_.why);
        if (!agent) return agent.error();
        if (!lives(agent) && tick > 0 && replay_.seek(tick - 1)) {  // It may have died in this very tick.
            if (const Result<Agent> earlier = names_.find(world(), *options_.why); lives(earlier))
                agent = earlier;
        }
        const bool followed = lives(agent);
        if (Status status = followed ? world().explain(*agent) : Status(); !status) return status;
        if (Status status = reach(tick); !status) return status;
        trace_unless_damaged({});
        listener_.explained(
            explanation_of(*agent, followed ? names_.name_of(world(), *agent) : *options_.why));
        return {};
    }

    ExplanationReport explanation_of(Agent agent, std::string name) {
        ExplanationReport report{report_agent(world(), names_, agent, std::move(name), Detail::AllVariables)};
        const Population& population = *world().find(agent);
        for (const TransitionTest& test : world().explanation()) {
            TestReport shown{population.path(test.state), test.cause, test.target, test.verdict, test.reason};
            for (const Reading& reading : test.values)
                shown.values.push_back({reading.code, names_.show(world(), reading.value)});
            report.tests.push_back(std::move(shown));
        }
        if (report.tests.empty()) {
            report.untested = world().ticks() == replay_.first_tick() ? "the recording starts after this tick"
                                                                      : why_untested(report.agent.status);
        }
        return report;
    }

    Replay& replay_;
    const ReplayOptions& options_;
    Listener& listener_;
    Namebook names_;
    ReplaySummary summary_;
    std::size_t faults_ = 0;
};

}  // namespace

Result<ReplaySummary> run_replay(const std::string& path, const ReplayOptions& options, Listener& listener) {
    Result<Replay> opened = Replay::open(path, options.replacements);
    if (!opened) return opened.error();
    return Viewer(*opened, options, listener).view(path);
}

}  // namespace formic::scenario
