#include "inspector/playhead.hpp"

#include "record/recording_file.hpp"

namespace formic::inspector {
namespace {

constexpr std::uint64_t longest_walk = 120;

}  // namespace

Lens& Playhead::go(std::uint64_t tick, Agent agent) {
    const auto reaches = [&](std::shared_ptr<const Volume> volume) {
        if (!volume) return false;
        if (volume != volume_ || !runs_.contains(tick)) open(std::move(volume));
        return runs_.contains(tick);
    };
    // A tick that ran between two recordings is there only as the start of the second.
    if (!reaches(archive_.find(tick)) && !reaches(archive_.find(tick + 1)))
        throw RequestError{RequestError::NotFound, fmt::format("tick {} is not in the recording", tick)};

    World& world = replay_->world();
    const std::uint64_t now = world.ticks();
    const bool is_near = tick > now ? tick - now <= longest_walk : tick == now && agent == followed_;
    const bool can_walk = std::exchange(is_placed_, false) && is_near && start_of_walk(tick, now) == now;
    lens_->explainer().follow(followed_ = agent);
    if (!can_walk) {
        lens_->stop_counting();
        require(replay_->seek(start_of_walk(tick, tick - std::min(tick, run_up_))));
    }
    while (world.ticks() < tick) {
        lens_->count_transitions();
        // The tick is fit to show if only the keyframe after it is damaged, or its release computed
        // otherwise.
        const std::uint64_t before = world.ticks();
        const Status stepped = replay_->step();
        if (world.ticks() == before || (replay_->difference() && !replay_->from_earlier_release()))
            require(stepped);
    }
    lens_->take_testimony();
    is_placed_ = true;
    return *lens_;
}

void Playhead::open(std::shared_ptr<const Volume> volume) {
    using replay::RecordingFile;
    volume_.reset();
    is_placed_ = false;
    runs_.clear();
    // The recording first, so that the replay has at least its ticks if the file grows meanwhile.
    const RecordingFile recording = require(RecordingFile::open(volume->path));
    std::map<std::uint64_t, std::uint64_t> jumps;
    for (std::uint64_t run = 0; const RecordingFile::Parcel& parcel : recording.parcels()) {
        if (parcel.head.kind == RecordingFile::Kind::Tick)
            runs_.insert_or_assign(runs_.end(), parcel.head.tick, ++run);
        if (parcel.head.kind == RecordingFile::Kind::Jump) jumps[parcel.head.tick] = run;
    }
    runs_.merge(jumps);
    replay_ = require(Replay::open(volume->path, {}, archive_.formats));
    lens_.emplace(replay_->world(), atlas_, naming_);
    volume_ = std::move(volume);
}

std::uint64_t Playhead::start_of_walk(std::uint64_t tick, std::uint64_t earliest) const {
    for (auto later = runs_.find(tick); tick > earliest && later != runs_.begin(); --tick, --later) {
        const auto [before, run] = *std::prev(later);
        if (before + 1 != tick || run + 1 != later->second) break;
    }
    return tick;
}

std::vector<std::uint64_t> Playhead::ticks() const {
    std::vector<std::uint64_t> all;
    all.reserve(runs_.size());
    for (const auto& [tick, run] : runs_) all.push_back(tick);
    return all;
}

}  // namespace formic::inspector
