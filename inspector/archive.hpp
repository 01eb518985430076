// The recordings that hold a session's past.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include <formic/format.hpp>
#include <formic/world.hpp>

#include "base/output_file.hpp"

namespace formic::inspector {

/// One recording. It may still be growing.
struct Volume {
    std::string path;
    std::uint64_t first_tick = 0;
    FileHandle open{nullptr, &std::fclose};  ///< If set, `path` leads through it, and holds while it lasts.
};

/// Threads can share it.
class Archive {
public:
    void add(std::shared_ptr<const Volume> volume);
    void drop_oldest();
    /// The one in which that tick ran, or which starts right after it. Null if it is before them all.
    std::shared_ptr<const Volume> find(std::uint64_t tick);

    Formats formats;  ///< For replaying the volumes. It is set before other threads start.

private:
    std::mutex mutex_;
    std::deque<std::shared_ptr<const Volume>> volumes_;
};

/// Keeps a live world recorded, in a bounded space. While the game records, it uses the game's file.
class Archivist {
public:
    Archivist(Archive& archive, std::uint64_t most_bytes) : archive_(archive), most_bytes_(most_bytes) {}

    /// Call it between ticks.
    void tend(World& world);
    /// Ends a recording that it has started.
    void stop(World& world);

    /// Empty unless the present is being recorded.
    [[nodiscard]] std::optional<std::uint64_t> first_tick() const;
    /// Why it is not.
    [[nodiscard]] const std::string& problem() const { return problem_; }

private:
    struct Entry {
        std::uint64_t inode = 0;
        std::uint64_t first_tick = 0;
        std::uint64_t bytes = 0;  ///< 0 for a file of the game's.
    };

    void begin(World& world);
    void adopt(World& world, std::uint64_t inode);
    void give_up(World& world, const Error& error);
    void forget_oldest();

    Archive& archive_;
    std::uint64_t most_bytes_;
    std::deque<Entry> entries_;  ///< In step with the archive.
    bool has_given_up_ = false;
    std::string problem_;
};

}  // namespace formic::inspector
