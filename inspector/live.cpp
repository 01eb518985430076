#include "inspector/live.hpp"

#include <nlohmann/json.hpp>

namespace formic::inspector {
namespace {

// A large world is looked at less often, since a look finds little of it in the cache.
constexpr std::chrono::nanoseconds rest_for_each_agent{1600};
constexpr std::chrono::nanoseconds longest_rest = std::chrono::milliseconds(250);

// From here on, an agent is explained in full only in the ticks that a page can come to see.
constexpr std::size_t fewest_agents_for_terseness = 20'000;

constexpr std::size_t most_waiting_moments = 10'000;
constexpr std::size_t most_faults_a_tick = 5;
constexpr double slowest_speed = 0.01;
constexpr double fastest_speed = 1000;

std::optional<std::string> text_in(const Json& order, const char* key) {
    return order.contains(key) ? std::optional(order.at(key).get<std::string>()) : std::nullopt;
}

}  // namespace

Live::Live(Session& session, World& world, std::uint64_t history_megabytes)
    : session_(session),
      lens_(world, session.atlas, session.naming),
      archivist_(session.archive, history_megabytes << 20U),
      standing_{.live = true, .tick = world.ticks(), .time = world.time()},
      layout_(lens_.simulation().layout()) {
    session.live = this;
    publish();
}

void Live::keep_pace(bool paused) {
    standing_.speed = 1;
    standing_.paused = paused;
    publish();
}

void Live::keep_tick() {
    observe();
    lens_.keep_testimony();
}

void Live::observe() {
    const World& world = lens_.world();
    const bool same_layout = layout_ == lens_.simulation().layout();
    if (!same_layout) {
        layout_ = lens_.simulation().layout();
        breakpoints_.refit(lens_);
        list_breakpoints();
        ++standing_.revision;
    }
    if (world.ticks() == standing_.tick) return;
    if (world.ticks() > standing_.tick) {
        observe_tick(same_layout);
    } else {
        ++standing_.rewinds;
        take_moments();
    }
    standing_.tick = world.ticks();
    standing_.time = world.time();
}

void Live::observe_tick(bool same_layout) {
    const World& world = lens_.world();
    steps_ -= std::min(steps_, world.ticks() - standing_.tick);
    last_tick_ = Clock::now();
    was_terse_ = lens_.explainer().terse;
    note_faults();
    if (const std::optional<Hit> hit = breakpoints_.test(lens_)) {
        set_paused(true);
        standing_.hit = hit;
        list_breakpoints();
    }
    if (followed_ == Agent{}) return;
    if (same_layout) {
        lens_.take_testimony();
    } else {
        lens_.forget_testimony();
    }
    JournalEntry moment = JournalEntry::of(lens_, followed_);
    const std::lock_guard lock(moments_mutex_);
    if (moments_.size() == most_waiting_moments) moments_.pop_front();
    moments_.push_back(std::move(moment));
}

void Live::note_faults() {
    const std::span faults = lens_.world().faults();
    for (const Fault& fault : faults.first(std::min(faults.size(), most_faults_a_tick))) {
        const Population* const population = lens_.world().find(fault.agent);
        if (population == nullptr) continue;
        session_.board.add({Notice::Kind::Fault, Notice::Severity::Error, fault.diagnostic,
                            std::string(population->program().name()), population->path(fault.state),
                            fault.agent, lens_.name_of(fault.agent)});
    }
}

void Live::serve_looks(Clock::time_point now) {
    std::size_t agents = 0;
    for (const runtime::AgentTable* const table : lens_.simulation().agents().tables())
        agents += table->storage().living();
    const bool is_due = now >= next_look_;
    if ((standing_.at_rest || (is_due && !was_terse_)) && errands_.run(Errands::Kind::Look))
        next_look_ = now + std::min(longest_rest, rest_for_each_agent * static_cast<std::int64_t>(agents));
    const bool may_be_seen =
        standing_.paused || !standing_.breakpoints->empty() || (is_due && errands_.any_waiting());
    lens_.explainer().terse = followed_ != Agent{} && agents >= fewest_agents_for_terseness && !may_be_seen;
}

bool Live::poll() {
    runtime::Simulation& simulation = lens_.simulation();
    if (simulation.busy()) return true;
    observe();
    archivist_.tend(lens_.world());
    const Clock::time_point now = Clock::now();
    if (errands_.run(Errands::Kind::Command)) ++standing_.revision;
    serve_looks(now);
    const bool was_watched = std::exchange(watched_, session_.is_watched(now));
    if (watched_) lens_.count_transitions();
    if (was_watched && !watched_) lens_.stop_counting();
    if (!watched_ && !standing_.speed) set_paused(false);  // A page that is closed must not hold up a game.
    simulation.set_tool_tracing(watched_ && breakpoints_.need_trace());
    if (const Agent wanted = watched_ ? std::bit_cast<Agent>(wanted_.load()) : Agent{}; wanted != followed_)
        lens_.explainer().follow(followed_ = wanted);
    publish();
    return !standing_.paused || steps_ > 0;
}

void Live::publish() {
    standing_.at_rest = standing_.paused || Clock::now() - last_tick_ > longest_rest;
    standing_.first_tick = std::min(archivist_.first_tick().value_or(standing_.tick), standing_.tick);
    standing_.past_note = archivist_.problem();
    session_.board.set(standing_);
}

void Live::detach() {
    errands_.close();
    archivist_.stop(lens_.world());
    lens_.stop_counting();
    lens_.explainer().terse = false;
    lens_.simulation().set_tool_tracing(false);
    if (followed_ != Agent{}) lens_.explainer().follow({});
}

void Live::look(const std::function<void(Lens&)>& work) {
    errands_.send(Errands::Kind::Look, [&] { work(lens_); });
}

void Live::command(const Json& order) {
    errands_.send(Errands::Kind::Command, [&] {
        obey(order);
        publish();  // The page may ask for the status as soon as it has its answer.
    });
}

std::deque<JournalEntry> Live::take_moments() {
    const std::lock_guard lock(moments_mutex_);
    return std::exchange(moments_, {});
}

void Live::set_paused(bool paused) {
    standing_.paused = paused;
    standing_.hit.reset();
    steps_ = 0;
}

void Live::list_breakpoints() {
    standing_.breakpoints = std::make_shared<std::vector<Breakpoint>>(breakpoints_.list());
}

void Live::obey(const Json& order) {
    const auto verb = order.at("do").get<std::string>();
    if (verb == "pause" || verb == "resume" || verb == "step") {
        // A pause waits for a tick that is explained.
        const std::uint64_t steps = verb == "step"                                        ? steps_ + 1
                                    : verb == "pause" && was_terse_ && !standing_.at_rest ? 1
                                                                                          : 0;
        set_paused(verb != "resume");
        steps_ = steps;
    } else if (verb == "speed") {
        if (!standing_.speed) require(Error("a game keeps its own pace"));
        standing_.speed = std::clamp(order.at("speed").get<double>(), slowest_speed, fastest_speed);
    } else if (verb == "break") {
        const Agent agent = agent_in(lens_, order);
        breakpoints_.add(lens_, {0, order.at("behavior").get<std::string>(), text_in(order, "state"),
                                 text_in(order, "condition"), agent, lens_.name_of(agent)});
        list_breakpoints();
    } else if (verb == "unbreak") {
        if (!order.at("id").is_number_unsigned()) require(Error("that is not the id of a breakpoint"));
        breakpoints_.remove(order.at("id").get<std::uint64_t>());
        list_breakpoints();
    } else if (!change_world(lens_, order)) {
        require(Error(fmt::format("there is no command '{}'", verb)));
    }
}

}  // namespace formic::inspector
