#include "property/workshop.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>
#include <utility>

#include <fmt/core.h>

namespace formic::property {
namespace {

constexpr std::array trades{"bench", "smith", "cook"};
constexpr std::size_t version_count = 4;
// The first two versions of a worker have the same claim, the third another, and the last none.
constexpr std::size_t other_claim = 2;
constexpr std::size_t no_claim = 3;
constexpr std::size_t most_workers = 14;

std::string bench_text(std::size_t version) {
    return fmt::format(
        "behavior: bench\nresources: {{places: {}}}\nvars: {{left: int}}\nupdate: left = free(places)",
        std::array{1, 2, 1, 3}[version]);
}

std::string worker_text(std::string_view trade, std::size_t version) {
    const std::string claim = fmt::format(
        "{{id: {}, claim: {{parallel: [wait: shift, task: work(mine)], needs: first}}, of: mine.places, "
        "priority: 'asks(mine, rank)', finally: ends(){}}}",
        version == other_claim ? "other" : "turn", version == 1 ? ", patience: 2s" : "");
    const std::string job =
        fmt::format("{{sequence: [do: mine = bench, {}{}]}}", version == no_claim ? "wait: 0.2s" : claim,
                    version == 1 ? ", wait: 0.1s" : "");
    return fmt::format(R"(
behavior: {}
inputs: {{bench: agent<bench>, rank: 0, shift: 0.25, tired: false}}
vars: {{mine: agent<bench>, pocket: "list<int, 1>"}}
events: {{stun: {{seconds: float}}, slip: , rest: , quit: }}
host:
  asks: {{query: [agent, float], returns: float}}
  work: {{task: [agent]}}
  stops: {{action: []}}
  ends: {{action: []}}
on:
  slip: {{do: "pocket[0] = 1"}}
  stun: {{push: stunned}}
  rest: resting
  quit: home
states:
  busy:
    suspend: stops()
    tree: {}
  stunned: {{transitions: [{{after: event.seconds, to: resting, when: tired}}, {{after: event.seconds, pop: true}}]}}
  resting: {{transitions: [{{after: 0.3s, to: busy}}]}}
  home:
)",
                       trade, trade == "cook" ? "{reactive_selector: [check: tired, " + job + "]}" : job);
}

const Program& program_of(std::size_t trade, std::size_t version) {
    static const std::vector<Program> programs = [] {
        std::vector<Program> all;
        for (std::size_t each = 0; each < version_count; ++each) {
            const std::string bench = bench_text(each);
            const std::array<SourceText, 1> others{{{"bench.yaml", bench}}};
            all.push_back(*load_text(others[0]));
            all.push_back(*load_text({"smith.yaml", worker_text("smith", each)}, others));
            all.push_back(*load_text({"cook.yaml", worker_text("cook", each)}, others));
        }
        return all;
    }();
    return programs[version * trades.size() + trade];
}

struct Work {
    void start(Task<Agent> task, Agent bench) const { books->works(task.agent(), task.data() = bench); }
    void update(Task<Agent> task) const { books->works(task.agent(), task.data()); }
    void suspend(Task<Agent> task) const { books->stops(task.agent()); }
    void halt(Task<Agent> task) const { books->stops(task.agent()); }
    void load(Task<Agent> /*task*/) const {}

    WorkshopBooks* books;
};

template <class Map>
Agent any_key(const Map& map, Dice& dice) {
    return map.empty() ? Agent{}
                       : std::next(map.begin(), static_cast<std::ptrdiff_t>(dice.below(map.size())))->first;
}

template <class Outcome>
void require_success(const Outcome& outcome) {
    if (!outcome) throw std::runtime_error(outcome.error().message());
}

}  // namespace

Workshop::Workshop(std::uint64_t seed, const Options& options, WorkshopBooks::Tally& tally)
    : dice_(seed), options_(options), tally_(tally) {
    open_world();
    Population& smiths = *world_->find("smith");
    const std::vector<Agent> idlers = *smiths.create(options.idlers);
    for (const Agent idler : idlers) *smiths.set_paused(idler, true);
    for (std::size_t left = dice_.between(1, 3); left > 0; --left) build_bench();
    for (std::size_t left = dice_.between(options.idlers > 0 ? most_workers : 3, most_workers); left > 0;
         --left)
        hire();
}

void Workshop::open_world() {
    world_ = std::make_unique<World>(WorldOptions{.threads = options_.threads});
    *world_->add(program_of(0, versions_[0]));
    for (std::size_t trade = 1; trade < trades.size(); ++trade) {
        Population& workers = *world_->add(program_of(trade, versions_[trade]));
        const auto asks = [this](Agent agent, Agent bench, float rank) {
            books_.asks(agent, bench, rank);
            return rank;
        };
        const auto stops = [this](Agent agent) { books_.stops(agent); };
        const auto ends = [this](Agent agent) { books_.ends(agent); };
        *workers.bind("asks", asks, Threading::ThreadSafe);
        *workers.bind("stops", stops, Threading::ThreadSafe);
        *workers.bind("ends", ends, Threading::ThreadSafe);
        *workers.bind_task("work", Work{&books_}, Threading::ThreadSafe);
    }
}

Agent Workshop::any_bench() {
    return any_key(books_.benches, dice_);
}

void Workshop::send(Agent worker, std::string_view event, std::initializer_list<NamedValue> fields) const {
    Population& workers = population_of(worker);
    *workers.send(worker, *workers.event(event), fields);
}

void Workshop::hire() {
    Population& workers = *world_->find(dice_.one_of({"smith", "cook"}));
    const Agent worker = *workers.spawn({{"bench", any_bench()},
                                         {"rank", has_ranks_ ? dice_.one_of({0.0F, 0.0F, 1.0F}) : 0.0F},
                                         {"shift", dice_.one_of({0.0F, 0.1F, 0.25F, 0.5F})}});
    books_.workers[worker] = {};
}

void Workshop::build_bench() {
    books_.benches[*world_->find("bench")->spawn()] = {};
    note_capacities();
}

void Workshop::note_capacities() {
    for (const auto& [bench, known] : books_.benches)
        books_.set_capacity(bench, population_of(bench).get(bench, "places")->as<std::int32_t>().value());
}

void Workshop::tick() {
    books_.begin_tick();
    const Status ticked = world_->tick(dice_.one_of({0.125, 0.125, 0.05, 0.3}));
    if (world_->faults().empty()) require_success(ticked);
    for (auto& [bench, known] : books_.benches)
        known.free = population_of(bench).get(bench, "left")->as<std::int32_t>().value();
    for (const Fault& fault : world_->faults()) {
        WorkshopBooks::Worker& worker = books_.workers.at(fault.agent);
        worker.is_faulted = true;
        worker.disturb();
    }
    books_.end_tick(tally_);
    hashes.push_back(world_->hash());
}

void Workshop::play_frame() {
    while (!books_.workers.empty() && dice_.chance(0.45)) meddle_with(any_key(books_.workers, dice_));
    if (books_.workers.size() < most_workers && dice_.chance(0.15)) hire();
    if (dice_.chance(0.12)) meddle_with_benches();
    if (dice_.chance(0.05)) roll_back();
    if (options_.saves && dice_.chance(0.05)) save_and_load();
    if (options_.patches && dice_.chance(0.15)) patch();
    tick();
}

void Workshop::meddle_with(Agent worker) {
    Population& workers = population_of(worker);
    WorkshopBooks::Worker& known = books_.workers.at(worker);
    const bool is_working = known.doing == WorkshopBooks::Doing::Working;
    if (workers.status(worker) == AgentStatus::Paused) return *workers.set_paused(worker, false);
    switch (known.is_faulted && dice_.chance(0.5) ? 0 : dice_.below(12)) {
    case 0:
        tally_["a restart after a fault"] += known.is_faulted;
        known.is_faulted = false;
        return *workers.restart(worker);
    case 1:
        tally_["a despawned holder"] += is_working;
        *workers.despawn(worker);
        return void(books_.workers.erase(worker));
    case 2: tally_["a holder that faults"] += is_working; return send(worker, "slip");
    case 3:
        tally_["a paused holder"] += is_working;
        known.disturb();
        return *workers.set_paused(worker, true);
    case 4: return send(worker, "rest");
    case 5: return *workers.set_tick_interval(worker, dice_.one_of({1U, 2U, 3U}));
    case 6: return *workers.set(worker, "tired", dice_.chance(0.3));
    case 7:
    case 8: return *workers.set(worker, "bench", any_bench());
    default:
        ++tally_[is_working ? "a stunned holder" : "a stun for one that does not work"];
        return send(worker, "stun", {{"seconds", dice_.one_of({0.0F, 0.2F, 1.0F})}});
    }
}

void Workshop::meddle_with_benches() {
    Population& benches = *world_->find("bench");
    const Agent bench = any_bench();
    const std::int32_t capacity = dice_.one_of({0, 1, 1, 2, 3});
    if (dice_.chance(0.2)) {
        ++tally_["a bench that is replaced"];
        *benches.despawn(bench);
        books_.benches.erase(bench);
        build_bench();
        for (const auto& [worker, known] : books_.workers)
            *population_of(worker).set(worker, "bench", any_bench());
        return;
    }
    tally_["a lower capacity"] += capacity < books_.benches.at(bench).capacity;
    dice_.chance(0.5) ? *benches.set(bench, "places", capacity) : *benches.set_param("places", capacity);
    note_capacities();
}

void Workshop::roll_back() {
    ++tally_["a rollback"];
    Snapshot snapshot;
    require_success(world_->snapshot(snapshot));
    const WorkshopBooks books = books_;
    const std::uint64_t hash = world_->hash();
    for (std::size_t left = dice_.between(1, 4); left > 0; --left) tick();
    require_success(world_->restore(snapshot));
    books_ = books;
    if (world_->hash() != hash) throw std::runtime_error("a rollback has changed the hash");
}

void Workshop::save_and_load() {
    ++tally_["a load"];
    const std::vector<std::byte> bytes = *world_->save_bytes();
    const WorkshopBooks books = books_;
    const std::uint64_t hash = world_->hash();
    dice_.chance(0.5) ? open_world() : tick();
    require_success(world_->load_bytes(bytes));
    books_ = books;
    if (world_->hash() != hash) throw std::runtime_error("a load has changed the hash");
}

void Workshop::patch() {
    const std::size_t trade = dice_.below(trades.size());
    const auto version = dice_.one_of<std::size_t>({0, 0, 1, 1, other_claim, other_claim, no_claim});
    const std::size_t earlier = std::exchange(versions_[trade], version);
    const WorkshopBooks::Workers before = books_.workers;
    if (dice_.chance(0.5)) {
        require_success(world_->reload(program_of(trade, version)));
    } else {
        const std::vector<std::byte> bytes = *world_->save_bytes();
        open_world();
        require_success(world_->load_bytes(bytes));
    }
    note_capacities();
    const bool keeps_claim = earlier == version || std::max(earlier, version) < other_claim;
    for (auto& [worker, known] : books_.workers) {
        if (&population_of(worker) != world_->find(trades[trade])) continue;
        if (before.at(worker).doing == WorkshopBooks::Doing::Working)
            ++tally_[keeps_claim ? "a holder that a patch keeps" : "a holder that a patch halts"];
        if (!keeps_claim) books_.ends(worker);
        known.is_faulted = population_of(worker).status(worker) == AgentStatus::Faulted;
    }
}

void Workshop::let_everyone_work() {
    for (std::size_t trade = 1; trade < trades.size(); ++trade) {
        // The others have no claim, or too little patience to be sure of a turn.
        if (versions_[trade] == 0 || versions_[trade] == other_claim) continue;
        versions_[trade] = 0;
        require_success(world_->reload(program_of(trade, 0)));
    }
    for (const auto& [bench, known] : books_.benches) *population_of(bench).set(bench, "places", 1);
    note_capacities();
    for (auto& [worker, known] : books_.workers) {
        Population& workers = population_of(worker);
        *workers.set_paused(worker, false);
        *workers.set(worker, "rank", 0.0F);
        *workers.set(worker, "shift", 0.1F);
        *workers.set(worker, "tired", false);
        known.disturb();
        known.rank = 0;
        known.is_faulted = workers.status(worker) == AgentStatus::Faulted;
    }
    const WorkshopBooks::Tick start = books_.tick;
    const auto has_worked = [&](const auto& entry) { return entry.second.worked_in > start; };
    while (!std::ranges::all_of(books_.workers, has_worked)) {
        if (books_.tick > start + 30 * most_workers) throw std::runtime_error("a worker starves");
        for (auto& [worker, known] : books_.workers) {
            if (std::exchange(known.is_faulted, false)) *population_of(worker).restart(worker);
        }
        tick();
    }
}

void Workshop::close() {
    for (const auto& [worker, known] : books_.workers) {
        *population_of(worker).set_tick_interval(worker, 1);
        send(worker, "quit");
    }
    tick();
    tick();
    for (const auto& [bench, known] : books_.benches) {
        if (known.free != known.capacity)
            throw std::runtime_error("a place is taken after all have gone home");
    }
}

}  // namespace formic::property
