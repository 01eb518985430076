#include "scenario/run.hpp"

#include <chrono>

#include <fmt/core.h>

#include "runtime/tool_access.hpp"
#include "scenario/chronicle.hpp"
#include "scenario/observe.hpp"
#include "scenario/stage.hpp"

namespace formic::scenario {
namespace {

class Runner {
public:
    Runner(const Scenario& scenario, const RunOptions& options, Listener& listener)
        : scenario_(scenario),
          stage_(scenario, options.threads),
          listener_(listener),
          chronicle_(scenario, stage_, listener) {
        world().set_tracing(options.trace);
        for (const Step& step : scenario.steps) {
            if (const auto* advance = std::get_if<Advance>(&step)) total_ticks_ += advance->ticks;
        }
    }

    Result<Summary> run() {
        if (const Status status = stage_.open(); !status) return status.error();
        catch_up();
        for (const Step& step : scenario_.steps) {
            const Status status = std::visit([this](const auto& kind) { return perform(kind); }, step);
            if (!status) return status.error();
            catch_up();
        }
        summary_.name = scenario_.name;
        summary_.ticks = world().ticks();
        summary_.time = world().time();
        summary_.transitions = world().transitions();
        summary_.faults = chronicle_.unexpected_faults();
        summary_.hash = world().hash();
        for (const Population* population : stage_.populations()) {
            summary_.populations.push_back(take_census(*population));
        }
        return summary_;
    }

private:
    World& world() { return stage_.world(); }

    // Entering and despawning run code outside a tick, and no tick may follow to report on it.
    void catch_up() {
        runtime::show_reports(world());
        chronicle_.read_reports();
    }

    Status perform(const SetAgents& step) {
        fail_if_despawned(step.who);
        return stage_.set(step.who, step.setting);
    }

    Status perform(const SetGlobal& step) { return stage_.set_global(step.setting); }

    Status perform(const Advance& step) {
        using Clock = std::chrono::steady_clock;
        for (std::uint64_t i = 0; i < step.ticks; ++i) {
            const Clock::time_point start = Clock::now();
            if (Status status = stage_.tick(); !status) return status;
            summary_.seconds_ticking += std::chrono::duration<double>(Clock::now() - start).count();
            chronicle_.read_reports();
            listener_.ticked(world().ticks(), total_ticks_);
        }
        return {};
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
            listener_.printed(report_agent(stage_, step.who));
        } else {
            listener_.printed(report_group(stage_, step.who));
        }
        return {};
    }

    Status perform(const Despawn& step) {
        return for_each_living(step.who, [](Population& population, Agent agent) {
            return population.alive(agent) ? population.despawn(agent)
                                           : Status();  // An `exit` can despawn others.
        });
    }

    Status perform(const Send& step) { return stage_.send(step); }
    Status perform(const Pause& step) { return set_paused(step.who, true); }
    Status perform(const Resume& step) { return set_paused(step.who, false); }

    Status perform(const SetTickInterval& step) {
        return for_each_living(step.who, [&](Population& population, Agent agent) {
            return population.set_tick_interval(agent, step.interval);
        });
    }

    Status perform(const Join& step) {
        fail_if_despawned(step.who);
        fail_if_despawned(step.leader);
        return stage_.join(step);
    }

    Status perform(const Leave& step) {
        return for_each_living(step.who, [&](Population&, Agent agent) { return world().leave(agent); });
    }

    Status perform(const StandIn& step) { return stage_.bind(step); }

    Status set_paused(const Selection& who, bool paused) {
        return for_each_living(
            who, [=](Population& population, Agent agent) { return population.set_paused(agent, paused); });
    }

    template <class Action>
    Status for_each_living(const Selection& who, Action action) {
        fail_if_despawned(who);
        for (const Agent agent : stage_.living(who)) {
            if (Status status = action(stage_.population(who), agent); !status) return status;
        }
        return {};
    }

    void fail_if_despawned(const Selection& who) {
        if (who.member && stage_.living(who).empty())
            fail(who.name.where, who.name.value + " has been despawned");
    }

    void fail(const Location& where, std::string message) {
        ++summary_.failures;
        listener_.failed(where.diagnose(std::move(message)));
    }

    const Scenario& scenario_;
    Stage stage_;
    Listener& listener_;
    Chronicle chronicle_;
    Summary summary_;
    std::uint64_t total_ticks_ = 0;
};

}  // namespace

Result<Summary> run(const Scenario& scenario, const RunOptions& options, Listener& listener) {
    return Runner(scenario, options, listener).run();
}

}  // namespace formic::scenario
