#include "loader/watched_file.hpp"

#include <chrono>
#include <system_error>
#include <utility>

#include "formats/files.hpp"

namespace formic::formats {
namespace {

// Some file systems keep times in steps of two seconds, so the next save may get this time again.
bool may_recur(std::filesystem::file_time_type time) {
    constexpr std::chrono::seconds margin{3};
    const auto now = std::filesystem::file_time_type::clock::now();
    return now - margin < time && time < now + margin;
}

}  // namespace

WatchedFile::WatchedFile(std::filesystem::path path) : path_(std::move(path)) {
    look();
}

void WatchedFile::look() {
    const std::optional<Stamp> stamp = current_stamp();
    steady_ = stamp == stamp_;
    if (steady_ && stamp_tells_all_) return;
    stamp_ = stamp;
    stamp_tells_all_ = !stamp || !may_recur(stamp->time);
    std::shared_ptr<const SourceFile> text;
    if (stamp) {
        if (const auto read = read_file(path_.string())) text = *read;
    }
    steady_ = steady_ && holds(text.get());
    text_ = std::move(text);
    if (!steady_) ++version_;
}

bool WatchedFile::holds(const SourceFile* text) const {
    return text != nullptr && text_ ? text->text() == text_->text() : text == text_.get();
}

std::optional<WatchedFile::Stamp> WatchedFile::current_stamp() const {
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(path_, error);
    if (error) return std::nullopt;
    return Stamp{size, std::filesystem::last_write_time(path_, error)};
}

}  // namespace formic::formats
