#pragma once

#include <memory>
#include <optional>

#include <formic/load.hpp>
#include <formic/result.hpp>
#include <formic/saving.hpp>
#include <formic/world.hpp>

namespace formic {

/// Reloads a world's behaviours when their files are saved. It follows those that `load` and `load_all` read,
/// with all the files that they refer to, whenever they are added. It has no thread.
class Watcher {
public:
    /// The world must stay where it is for as long as `poll` is called. Make the watcher before changing the
    /// working folder, if behaviours were loaded by relative paths. If `source` has a `FileReader`, the
    /// watcher shares it, and reads every watched file through it on each `poll`. The loader itself need not
    /// stay.
    explicit Watcher(World& world, const Loader& source = Loader());
    Watcher(Watcher&& other) noexcept;
    Watcher& operator=(Watcher&& other) noexcept;
    ~Watcher();

    /// Call it between ticks, a few times a second. It gives nothing until an edit has stood still for two
    /// calls in a row, and then the outcome of one `World::reload`, or the errors in the files. After an
    /// error the old behaviours run on, and the next save tries again. A missing or empty file is waited for.
    std::optional<Result<Migration>> poll();

private:
    class Watch;
    std::unique_ptr<Watch> watch_;
};

}  // namespace formic
