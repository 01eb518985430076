#include "property/workshop_books.hpp"

#include <stdexcept>
#include <utility>

#include <fmt/core.h>

namespace formic::property {

void WorkshopBooks::asks(Agent agent, Agent bench, float rank) {
    Worker& worker = workers.at(agent);
    worker.doing = Doing::Waiting;
    worker.bench = bench;
    worker.rank = rank;
    worker.asked_in = tick;
    worker.first_asked = worker.first_asked.value_or(tick);
    worker.steady_since = worker.steady_since.value_or(tick);
}

void WorkshopBooks::works(Agent agent, Agent bench) {
    Worker& worker = workers.at(agent);
    worker.doing = Doing::Working;
    worker.bench = bench;
    worker.worked_in = tick;
    worker.first_asked.reset();
    worker.disturb();
}

void WorkshopBooks::stops(Agent agent) {
    workers.at(agent).doing = Doing::Nothing;
    workers.at(agent).disturb();
}

void WorkshopBooks::ends(Agent agent) {
    stops(agent);
    workers.at(agent).first_asked.reset();
}

void WorkshopBooks::set_capacity(Agent bench, std::int32_t capacity) {
    Bench& known = benches[bench];
    if (std::exchange(known.capacity, capacity) <= capacity) return;
    known.lowered_after = tick;
    for (auto& [agent, worker] : workers) {
        if (worker.bench == bench) worker.disturb();
    }
}

void WorkshopBooks::begin_tick() {
    before_ = workers;
    ++tick;
}

void WorkshopBooks::end_tick(Tally& tally) {
    for (const auto& [handle, bench] : benches) check_places(handle, bench, tally);
    for (const auto& [agent, earlier] : before_) {
        if (earlier.first_asked && workers.at(agent).worked_in == tick) note_overtaken(earlier, tally);
    }
    for (const auto& [agent, worker] : workers) {
        if (worker.is_overtaken && worker.asked_in == tick)
            throw std::runtime_error(
                fmt::format("the worker in row {}, which has waited since tick {}, is overtaken", agent.row,
                            worker.steady_since.value()));
    }
}

void WorkshopBooks::check_places(Agent handle, const Bench& bench, Tally& tally) const {
    std::int32_t worked = 0;
    std::int32_t running = 0;
    std::int32_t may_hold = 0;
    std::int32_t refused = 0;
    for (const auto& [agent, worker] : workers) {
        const Worker& earlier = before_.at(agent);
        const bool is_refused = worker.asked_in == tick && worker.steady_since.value_or(tick) < tick;
        may_hold +=
            earlier.bench == handle && earlier.doing != Doing::Nothing && !earlier.is_faulted && !is_refused;
        if (worker.bench != handle) continue;
        refused += is_refused;
        worked += worker.worked_in == tick;
        // One that a lower capacity has put out notices that in its next turn.
        running += worker.doing == Doing::Working && worker.worked_in > bench.lowered_after;
    }
    const std::int32_t taken = bench.capacity - bench.free;
    const char* const problem = running > bench.capacity         ? "more tasks run than it has places"
                                : worked > taken                 ? "more have worked than hold a place"
                                : taken > may_hold               ? "a place is taken, and nobody has it"
                                : refused > 0 && bench.free != 0 ? "a place is free, and somebody waits"
                                                                 : nullptr;
    if (problem != nullptr)
        throw std::runtime_error(fmt::format("at the bench in row {}, with {} of {} free, {}", handle.row,
                                             bench.free, bench.capacity, problem));
    tally["a full bench with a queue"] += refused > 0 && bench.capacity > 0;
    tally["a free place"] += bench.free > 0;
}

void WorkshopBooks::note_overtaken(const Worker& granted, Tally& tally) {
    for (auto& [agent, other] : workers) {
        if (other.bench != granted.bench || !other.steady_since || *other.steady_since == tick) continue;
        ++tally[other.rank == granted.rank ? "a grant among equals" : "a grant among unequals"];
        const bool comes_first = other.rank == granted.rank
                                     ? other.steady_since < granted.first_asked
                                     : other.rank > granted.rank && other.steady_since <= granted.first_asked;
        other.is_overtaken = other.is_overtaken || comes_first;
    }
}

}  // namespace formic::property
