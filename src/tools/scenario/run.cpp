#include "tools/scenario/run.hpp"

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <map>
#include <thread>
#include <utility>

#include <fmt/core.h>

#include <formic/watcher.hpp>
#include <formic/world.hpp>

#include "base/output_file.hpp"
#include "runtime/world/tool_access.hpp"
#include "tools/scenario/chronicle.hpp"
#include "tools/scenario/find.hpp"
#include "tools/scenario/observe.hpp"
#include "tools/scenario/offstage.hpp"
#include "tools/scenario/probe.hpp"
#include "tools/scenario/stage.hpp"

namespace formic::scenario {
namespace {

// A cause that has no place of its own is told at the step.
Error refused_file(std::string_view verb, const Text& path, const Error& cause) {
    const std::span<const Diagnostic> causes = cause.diagnostics();
    const bool has_place = causes.front().line > 0;
    std::vector all{path.where.diagnose(
        fmt::format("cannot {} '{}'{}", verb, path.value, has_place ? "" : ": " + causes.front().text))};
    all.insert(all.end(), causes.begin() + (has_place ? 0 : 1), causes.end());
    return Error(std::move(all));
}

Status check_recording_path(const Scenario& scenario, const std::string& path) {
    std::vector<std::string> used = scenario.inputs;
    for (const Step& step : scenario.steps) {
        if (const auto* save = std::get_if<Save>(&step)) used.push_back(save->path.value);
        if (const auto* load = std::get_if<Load>(&step)) used.push_back(load->path.value);
    }
    const auto objection = objection_to_writing(path, used, ".rec");
    return objection ? error_in(path, *objection) : Status();
}

constexpr std::chrono::milliseconds poll_interval{100};
// A run that is further behind, as after Ctrl-Z, does not race to catch up.
constexpr std::chrono::milliseconds longest_lag{250};

/// Keeps a run to the real clock, and meanwhile reloads the behaviours whose files change.
class Watch {
public:
    using Reloaded = std::function<void(const Result<Migration>&)>;

    Watch(World& world, std::function<bool()> interrupted, Reloaded reloaded)
        : watcher_(world), interrupted_(std::move(interrupted)), reloaded_(std::move(reloaded)) {}

    /// Waits until the next tick is due, `seconds` after the last. False if the run is interrupted.
    bool wait(double seconds) {
        const auto length =
            std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
        last_tick_ = std::max(last_tick_ + length, Clock::now() - longest_lag);
        while (!interrupted_()) {
            if (Clock::now() >= next_poll_) {
                if (const auto outcome = watcher_.poll()) reloaded_(*outcome);
                next_poll_ = Clock::now() + poll_interval;
            }
            if (Clock::now() >= last_tick_) return true;
            std::this_thread::sleep_until(std::min(last_tick_, next_poll_));
        }
        return false;
    }

private:
    using Clock = std::chrono::steady_clock;

    Watcher watcher_;
    std::function<bool()> interrupted_;
    Reloaded reloaded_;
    Clock::time_point last_tick_ = Clock::now();
    Clock::time_point next_poll_ = last_tick_;
};

class Runner {
public:
    Runner(const Scenario& scenario, const RunOptions& options, Listener& listener)
        : scenario_(scenario),
          options_(options),
          stage_(scenario, options),
          listener_(listener),
          chronicle_(scenario, stage_, listener) {
        world().set_tracing(options.trace);
        for (const Step& step : scenario.steps) {
            if (const auto* advance = std::get_if<Advance>(&step)) total_ticks_ += advance->ticks;
            if (const auto* until = std::get_if<Until>(&step)) total_ticks_ += until->most_ticks;
        }
    }

    Result<Summary> run() {
        if (const Status status = begin(); !status) return status.error();
        for (const Step& step : scenario_.steps) {
            const Status status = std::visit([this](const auto& kind) { return perform(kind); }, step);
            if (!status) {
                const bool needed = std::holds_alternative<Advance>(step) ||
                                    std::holds_alternative<Until>(step) ||
                                    std::holds_alternative<Reload>(step);
                if (needed || !versions_differ_) return status.error();
                refuse(status.error());
            }
            catch_up();
            if (interrupted_) break;
        }
        for (Invariant& invariant : invariants_) {
            if (!invariant.was_checked && !interrupted_) check_invariant(invariant);
        }
        if (const Status whole = options_.record ? world().stop_recording() : Status(); !whole)
            refuse(whole.error());
        summary_.name = scenario_.name;
        summary_.ticks = world().ticks();
        summary_.time = world().time();
        summary_.transitions = world().transitions();
        summary_.faults = chronicle_.unexpected_faults();
        summary_.hash = world().hash();
        for (const Population* population : stage_.populations()) {
            summary_.populations.push_back(take_census(*population));
        }
        if (options_.at_end) options_.at_end(stage_);
        return summary_;
    }

private:
    struct Invariant {
        Probe probe;
        bool was_checked = false;
        bool is_broken = false;
        bool is_blind = false;  ///< The world's behaviours lack what it reads.
    };

    World& world() { return stage_.world(); }

    Status begin() {
        if (Status status = stage_.open(); !status) return status;
        if (const std::optional<std::string>& path = options_.record) {
            if (Status status = check_recording_path(scenario_, *path); !status) return status;
            if (Status status = world().record(*path, {.note = stage_.names().to_note()}); !status)
                return status;
        }
        if (Status status = stage_.enter(); !status) return status;
        if (options_.watch_until)
            watch_.emplace(world(), options_.watch_until,
                           [this](const auto& outcome) { take_edit(outcome); });
        catch_up();
        return {};
    }

    // An edit that is broken is part of editing, so it does not count against the run.
    void take_edit(const Result<Migration>& migration) {
        if (!migration) return listener_.refused(migration.error());
        versions_differ_ = true;
        report("reload", *migration);
        catch_up();
    }

    // Entering and despawning run code outside a tick, and no tick may follow to report on it.
    void catch_up() {
        runtime::show_reports(world());
        chronicle_.read_reports();
    }

    Status perform(const SetStep& step) {
        if (!step.who) return stage_.set_global(step.setting);
        fail_if_despawned(*step.who);
        return stage_.set(*step.who, step.setting);
    }

    /// It runs none if the run is interrupted.
    Status tick() {
        using Clock = std::chrono::steady_clock;
        interrupted_ =
            watch_ ? !watch_->wait(scenario_.dt) : options_.before_tick && !options_.before_tick(stage_);
        if (interrupted_) return {};
        const Clock::time_point start = Clock::now();
        if (Status status = stage_.tick(); !status) return status;
        summary_.seconds_ticking += std::chrono::duration<double>(Clock::now() - start).count();
        chronicle_.read_reports();
        ++summary_.ticks_run;
        if (!watch_) listener_.ticked(summary_.ticks_run, total_ticks_);
        for (Invariant& invariant : invariants_) check_invariant(invariant);
        return {};
    }

    Status perform(const Advance& step) {
        for (std::uint64_t i = 0; i < step.ticks && !interrupted_; ++i) {
            if (Status status = tick(); !status) return status;
        }
        return {};
    }

    Status perform(const Always& step) {
        ++summary_.expectations;
        invariants_.push_back({Probe(step.condition, stage_)});
        return {};
    }

    // After an edit that it does not fit, it waits for one that it does.
    void check_invariant(Invariant& invariant) {
        if (invariant.is_broken) return;
        invariant.was_checked = true;
        const Result<Probe::Verdict> verdict = invariant.probe.look();
        if (!std::exchange(invariant.is_blind, !verdict) && !verdict) refuse(verdict.error());
        if (!verdict || verdict->holds) return;
        invariant.is_broken = true;
        ++summary_.failures;
        listener_.broke_invariant(failure_of(invariant.probe, *verdict, "this does not hold"));
    }

    Status perform(const Until& step) {
        ++summary_.expectations;
        Probe probe(step.condition, stage_);
        std::uint64_t ticks = 0;
        Result<Probe::Verdict> verdict = probe.look();
        for (; verdict && !verdict->holds && !verdict->fault && ticks < step.most_ticks; ++ticks) {
            if (Status status = tick(); !status || interrupted_) return status;
            verdict = probe.look();
        }
        total_ticks_ -= step.most_ticks - ticks;
        if (!verdict) {
            refuse(verdict.error());
        } else if (!verdict->holds) {
            const double seconds = to_seconds(static_cast<Flicks>(ticks) * to_flicks(scenario_.dt));
            ++summary_.failures;
            listener_.failed(
                failure_of(probe, *verdict, fmt::format("this has not come true within {:g}s", seconds)));
        }
        return {};
    }

    Diagnostic failure_of(Probe& probe, const Probe::Verdict& verdict, std::string_view complaint) {
        const std::string when = fmt::format("at tick {} ({:g}s)", world().ticks(), world().time());
        if (std::optional<Diagnostic> fault = verdict.fault) {
            fault->text = fmt::format("{}, this cannot be worked out: {}", when, fault->text);
            return *fault;
        }
        const std::string values = probe.explain();
        return probe.where().diagnose(
            fmt::format("{}, {}{}{}", when, complaint, values.empty() ? "" : ": ", values));
    }

    Status perform(const Expectation& step) {
        ++summary_.expectations;
        if (const auto failure = check(stage_, chronicle_, step)) {
            fail(step.subject.where, fmt::format("at tick {}, {}", world().ticks(), *failure));
        }
        return {};
    }

    Status perform(const Print& step) {
        if (step.who.member) {
            listener_.printed(report_agent(world(), stage_.names(), stage_.agents(step.who).front(),
                                           step.who.name.value, Detail::Vars));
        } else {
            for (const GroupReport& report : report_groups(stage_, step.who)) listener_.printed(report);
        }
        return {};
    }

    Status perform(const AgentStep& step) {
        fail_if_despawned(step.who);
        for (const Agent agent : stage_.living(step.who)) {
            if (Status status = perform(step, agent); !status) return status;
        }
        return {};
    }

    Status perform(const AgentStep& step, Agent agent) {
        Population& population = stage_.population_of(agent);
        switch (step.kind) {
        case AgentStep::Kind::Pause: return population.set_paused(agent, true);
        case AgentStep::Kind::Resume: return population.set_paused(agent, false);
        case AgentStep::Kind::Leave: return world().leave(agent);
        case AgentStep::Kind::SetTickInterval: return population.set_tick_interval(agent, step.interval);
        case AgentStep::Kind::Restart: return population.alive(agent) ? population.restart(agent) : Status();
        case AgentStep::Kind::Despawn: break;
        }
        return population.alive(agent) ? population.despawn(agent)
                                       : Status();  // An `exit` can despawn others.
    }

    Status perform(const SendStep& step) { return stage_.send(step); }

    Status perform(const Join& step) {
        fail_if_despawned(step.who);
        fail_if_despawned(step.leader);
        return stage_.join(step);
    }

    Status perform(const StandIn& step) { return stage_.bind(step); }

    Status perform(const Save& step) {
        const std::string& path = step.path.value;
        if (const Status saved = options_.saves_in_memory ? keep_save(path) : world().save(path); saved) {
            offstage_.note_save(path);
        } else {
            refuse(refused_file("save", step.path, saved.error()));
        }
        return {};
    }

    Status keep_save(const std::filesystem::path& path) {
        auto bytes = world().save_bytes();
        if (!bytes) return bytes.error();
        kept_saves_[path.lexically_normal()] = std::move(*bytes);
        return {};
    }

    Status perform(const Load& step) {
        const auto kept = kept_saves_.find(std::filesystem::path(step.path.value).lexically_normal());
        const Result<Migration> migration =
            kept != kept_saves_.end() ? world().load_bytes(kept->second) : world().load(step.path.value);
        if (migration) {
            offstage_.note_load(step.path.value);
            report_load(*migration);
        } else {
            refuse(refused_file("load", step.path, migration.error()));
        }
        return {};
    }

    Status perform(const StreamOut& step) {
        for (const AgentRef& who : step.who) fail_if_despawned(who);
        if (const Status status = offstage_.stream_out(step); !status) refuse(status.error());
        return {};
    }

    Status perform(const StreamIn& step) {
        if (const Result<Migration> migration = offstage_.stream_in(step)) {
            report_load(*migration);
        } else {
            refuse(migration.error());
        }
        return {};
    }

    void report_load(const Migration& migration) {
        const auto is_news = [](const Change& change) { return change.fate != Change::Fate::Kept; };
        if (std::ranges::any_of(migration.changes, is_news)) report("load", migration);
    }

    Status perform(const Reload& step) {
        if (const Result<Migration> migration = stage_.reload(step)) {
            report("reload", *migration);
            for (std::size_t i = 0; i < invariants_.size(); ++i)
                invariants_[i].probe = Probe(step.invariants[i], stage_);
        } else {
            versions_differ_ = true;
            refuse(migration.error());
        }
        return stage_.add_missing(step);
    }

    Status perform(const RefusedStep& step) {
        refuse(step.error);
        return {};
    }

    void report(std::string_view step, const Migration& migration) {
        listener_.migrated({step, world().ticks(), world().time(), migration});
    }

    void refuse(const Error& error) {
        ++summary_.refusals;
        listener_.refused(error);
    }

    void fail_if_despawned(const AgentRef& who) {
        if (who.member && stage_.living(who).empty())
            fail(who.name.where, who.name.value + " has been despawned");
    }

    void fail(const Location& where, std::string message) {
        ++summary_.failures;
        listener_.failed(where.diagnose(std::move(message)));
    }

    const Scenario& scenario_;
    const RunOptions& options_;
    Stage stage_;
    Offstage offstage_{stage_};
    Listener& listener_;
    Chronicle chronicle_;
    Summary summary_;
    std::vector<Invariant> invariants_;
    std::optional<Watch> watch_;
    std::map<std::filesystem::path, std::vector<std::byte>> kept_saves_;
    std::uint64_t total_ticks_ = 0;
    bool interrupted_ = false;
    // They may, from those that the steps were read for.
    bool versions_differ_ = options_.before_tick != nullptr;
};

}  // namespace

Result<Summary> run(const Scenario& scenario, const RunOptions& options, Listener& listener) {
    return Runner(scenario, options, listener).run();
}

}  // namespace formic::scenario
