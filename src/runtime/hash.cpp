// The digest of a world. It covers only what can still matter, so it does not depend on what dead rows and
// idle clocks last held, nor on which params happen to have columns.
#define XXH_STATIC_LINKING_ONLY
#include <xxhash.h>

#include "runtime/simulation.hpp"

namespace formic::runtime {
namespace {

class Digest {
public:
    Digest() { XXH3_64bits_reset(&state_); }

    void add(std::uint64_t number) {
        if (used_ == pending_.size()) flush();
        pending_[used_++] = number;
    }
    void add(const Value& value) {
        for (std::uint32_t word = 0; word < words_in(value.type()); ++word)
            add(std::uint64_t{value.bits()[word]});
    }
    void add_text(std::string_view text) { add(XXH3_64bits(text.data(), text.size())); }
    std::uint64_t finish() {
        flush();
        return XXH3_64bits_digest(&state_);
    }

private:
    void flush() {
        XXH3_64bits_update(&state_, pending_.data(), std::exchange(used_, 0) * sizeof(std::uint64_t));
    }

    XXH3_state_t state_{};
    std::array<std::uint64_t, 512> pending_{};
    std::size_t used_ = 0;
};

void add_states(Digest& digest, const Crowd& crowd, std::uint32_t row) {
    const ProgramData& program = crowd.program();
    const auto add_clock = [&](ClockIndex clock) {
        digest.add(crowd.storage().values<std::uint64_t>(crowd.storage().slots().clocks + clock)[row]);
    };
    digest.add(std::uint64_t{crowd.active_state(row)});
    for (StateIndex index = crowd.active_state(row); index != no_state;
         index = program.states[index].parent) {
        const State& state = program.states[index];
        if (state.entered) add_clock(*state.entered);
        for (const std::uint32_t transition : state.transitions) {
            if (const auto& timer = program.transitions[transition].timer) add_clock(timer->deadline);
        }
    }
}

void add_crowd(Digest& digest, const Crowd& crowd) {
    const Storage& storage = crowd.storage();
    const auto& declared = crowd.program().variables;
    digest.add_text(crowd.program().name);
    for (const Value& value : crowd.variables().shared()) digest.add(value);
    for (const std::uint32_t row : storage.free_rows()) digest.add(std::uint64_t{row});
    for (std::uint32_t row = 0; row < storage.rows(); ++row) {
        digest.add(std::uint64_t{storage.roster().generations[row]});
        if (storage.agent_at(row) == Agent{}) continue;
        for (std::uint32_t variable = 0; variable < declared.size(); ++variable) {
            const Role role = declared[variable].role;
            if (role == Role::Global || (role == Role::Param && !crowd.variables().overridden(variable, row)))
                continue;
            if (role == Role::Param) digest.add(std::uint64_t{variable});
            digest.add(crowd.variables().get(variable, row));
        }
        add_states(digest, crowd, row);
    }
}

}  // namespace

std::uint64_t Simulation::hash() const {
    Digest digest;
    digest.add(seed_);
    digest.add(static_cast<std::uint64_t>(surroundings_.now));
    for (const auto& crowd : crowds_) add_crowd(digest, *crowd);
    return digest.finish();
}

}  // namespace formic::runtime
