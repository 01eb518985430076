#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>

#include "base/source.hpp"
#include "loader/disk.hpp"

namespace formic::loader {

/// What is at one path, as of the latest look. There need be no file.
class WatchedFile {
public:
    /// Takes the first look. With `served`, each look reads the file from there and not from the real disk.
    explicit WatchedFile(std::filesystem::path path, const Disk* served = nullptr);

    void look();
    /// Has the next look read the file, whatever its size and time.
    void doubt() { stamp_tells_all_ = false; }

    /// Whether the last two looks saw the same, so that nobody seems to be writing it.
    [[nodiscard]] bool steady() const { return steady_; }
    /// Starts at 1, and goes up with each look that finds a difference.
    [[nodiscard]] std::uint64_t version() const { return version_; }
    [[nodiscard]] bool missing_or_empty() const { return !stamp_ || stamp_->size == 0; }
    /// Null stands for a file that is missing or is not text.
    [[nodiscard]] bool holds(const SourceFile* text) const;

private:
    struct Stamp {
        std::uintmax_t size = 0;
        std::filesystem::file_time_type time;

        bool operator==(const Stamp&) const = default;
    };

    [[nodiscard]] std::optional<Stamp> current_stamp() const;

    std::filesystem::path path_;
    const Disk* served_;
    std::optional<Stamp> stamp_;
    std::shared_ptr<const SourceFile> text_;
    std::uint64_t version_ = 1;
    bool stamp_tells_all_ = true;
    bool steady_ = true;
};

}  // namespace formic::loader
