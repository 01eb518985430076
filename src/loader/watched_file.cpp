#include "loader/watched_file.hpp"

#include <chrono>
#include <system_error>
#include <utility>

#include "formats/files.hpp"

namespace formic::loader {
namespace {

// Some file systems keep times in steps of two seconds, so the next save may get this time again.
bool may_recur(std::filesystem::file_time_type time) {
    constexpr std::chrono::seconds margin{3};
    const auto now = std::filesystem::file_time_type::clock::now();
    return now - margin < time && time < now + margin;
}

}  // namespace

WatchedFile::WatchedFile(std::filesystem::path path, const Disk* served)
    : path_(std::move(path)), served_(served) {
    look();
}

void WatchedFile::look() {
    std::optional<FileText> file;
    std::optional<Stamp> stamp;
    if (served_ != nullptr) {
        file = served_->find(path_.generic_string());
        if (file) stamp = Stamp{*file ? (**file)->text().size() : 1};  // What is not text is not empty.
    } else {
        stamp = current_stamp();
    }
    steady_ = stamp == std::exchange(stamp_, stamp);
    if (served_ == nullptr) {
        if (steady_ && stamp_tells_all_) return;
        stamp_tells_all_ = !stamp || !may_recur(stamp->time);
        if (stamp) file = formats::read_file(path_.string());
    }
    std::shared_ptr<const SourceFile> text = file && *file ? **file : nullptr;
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

}  // namespace formic::loader
