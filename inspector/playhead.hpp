#pragma once

#include <formic/replay.hpp>

#include "inspector/archive.hpp"
#include "inspector/lens.hpp"

namespace formic::inspector {

/// A replayed world that moves about in an archive.
class Playhead {
public:
    Playhead(Archive& archive, Atlas& atlas, const Naming& naming)
        : archive_(archive), atlas_(atlas), naming_(naming) {}

    /// Gives the world right after the tick, with the agent explained. Refuses if the archive lacks the tick.
    Lens& go(std::uint64_t tick, Agent agent);
    /// For ticks that have run anew since it read them.
    void forget() { volume_.reset(); }
    [[nodiscard]] Agent followed() const { return followed_; }

private:
    void open(std::shared_ptr<const Volume> volume);
    /// False if the ticks on the way do not follow each other.
    bool walk_to(std::uint64_t tick);

    Archive& archive_;
    Atlas& atlas_;
    const Naming& naming_;
    std::shared_ptr<const Volume> volume_;
    std::optional<Replay> replay_;
    std::optional<Lens> lens_;
    std::uint64_t first_tick_ = 0;
    std::uint64_t last_tick_ = 0;
    Agent followed_;
    bool is_placed_ = false;
};

}  // namespace formic::inspector
