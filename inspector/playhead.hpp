#pragma once

#include <formic/replay.hpp>

#include "inspector/archive.hpp"
#include "inspector/lens.hpp"

namespace formic::inspector {

/// A replayed world that moves about in an archive.
class Playhead {
public:
    /// A seek starts `run_up` ticks early, for the rates of transitions.
    Playhead(Archive& archive, Atlas& atlas, const Naming& naming, std::uint64_t run_up = 30)
        : archive_(archive), atlas_(atlas), naming_(naming), run_up_(run_up) {}

    /// Gives the world right after the tick, with the agent explained. Refuses if the archive lacks the tick.
    Lens& go(std::uint64_t tick, Agent agent);
    /// For ticks that have run anew since it read them.
    void forget() { volume_.reset(); }
    /// Those of the recording that it is in. A load can leave a gap of any length.
    [[nodiscard]] std::vector<std::uint64_t> ticks() const;
    [[nodiscard]] Agent followed() const { return followed_; }

private:
    void open(std::shared_ptr<const Volume> volume);
    /// The first tick from which steps lead to this one. A rollback or a load lies before it.
    [[nodiscard]] std::uint64_t start_of_walk(std::uint64_t tick, std::uint64_t earliest) const;

    Archive& archive_;
    Atlas& atlas_;
    const Naming& naming_;
    std::uint64_t run_up_;
    std::shared_ptr<const Volume> volume_;
    std::optional<Replay> replay_;
    std::optional<Lens> lens_;
    std::map<std::uint64_t, std::uint64_t> runs_;  ///< By tick, how many have run up to its last run.
    Agent followed_;
    bool is_placed_ = false;
};

}  // namespace formic::inspector
