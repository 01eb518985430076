#include "inspector/playhead.hpp"

namespace formic::inspector {
namespace {

// The ticks before a seek's goal that are counted, for the rates of transitions.
constexpr std::uint64_t run_up = 30;
constexpr std::uint64_t longest_walk = 120;

}  // namespace

Lens& Playhead::go(std::uint64_t tick, Agent agent) {
    std::shared_ptr<const Volume> volume = archive_.find(tick);
    if (!volume) throw Refusal{Refusal::NotFound, fmt::format("tick {} is not in the recording", tick)};
    if (volume != volume_ || tick > last_tick_) open(std::move(volume));
    // A tick that ran between two recordings is there only as the start of the second.
    if (const auto next = archive_.find(tick + 1); tick > last_tick_ && next && next != volume_) open(next);
    const std::uint64_t now = replay_->world().ticks();
    const bool can_walk =
        is_placed_ && (tick > now ? tick - now <= longest_walk : tick == now && agent == followed_);
    is_placed_ = false;
    lens_->simulation().explain(followed_ = agent);
    if (!can_walk || !walk_to(tick)) {
        lens_->forget_transitions();
        replay_->world().set_tracing(false);
        if (!replay_->seek(std::max(first_tick_, tick - std::min(tick, run_up))) || !walk_to(tick))
            require(replay_->seek(tick));
    }
    lens_->take_testimony();
    is_placed_ = true;
    return *lens_;
}

void Playhead::open(std::shared_ptr<const Volume> volume) {
    is_placed_ = false;
    replay_ = require(Replay::open(volume->path));
    lens_.emplace(replay_->world(), atlas_, naming_);
    volume_ = std::move(volume);
    first_tick_ = replay_->first_tick();
    last_tick_ = replay_->last_tick();
}

bool Playhead::walk_to(std::uint64_t tick) {
    World& world = replay_->world();
    world.set_tracing(true);
    while (world.ticks() < tick) {
        const std::uint64_t before = world.ticks();
        const double began = world.time();
        if (!replay_->step() || world.ticks() != before + 1) return false;
        lens_->count_transitions(world.time() - began);
    }
    return world.ticks() == tick;
}

}  // namespace formic::inspector
