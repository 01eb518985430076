#include "inspector/archive.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <numeric>

#include "record/recorder.hpp"
#include "runtime/world/internals.hpp"

namespace formic::inspector {
namespace {

// A keyframe costs as much as some twenty ticks, whatever the size of the world.
constexpr std::uint32_t keyframe_interval = 120;
// Opening a volume goes through all its ticks, and the newest is opened again as it grows.
constexpr std::uint64_t most_ticks_in_volume = 10'000;
constexpr std::uint64_t fewest_volumes = 8;
constexpr std::size_t most_volumes = 64;

// It leads to an open file even if that has no name any more.
std::string path_through(std::FILE& file) {
    return fmt::format("/proc/self/fd/{}", fileno(&file));
}

}  // namespace

void Archive::add(std::shared_ptr<const Volume> volume) {
    const std::lock_guard lock(mutex_);
    volumes_.push_back(std::move(volume));
}

void Archive::drop_oldest() {
    const std::lock_guard lock(mutex_);
    volumes_.pop_front();
}

std::shared_ptr<const Volume> Archive::find(std::uint64_t tick) {
    const std::lock_guard lock(mutex_);
    const auto found = std::find_if(volumes_.rbegin(), volumes_.rend(),
                                    [&](const auto& volume) { return volume->first_tick < tick; });
    if (found != volumes_.rend()) return *found;
    return !volumes_.empty() && volumes_.front()->first_tick == tick ? volumes_.front() : nullptr;
}

void Archivist::tend(World& world) {
    const runtime::Recorder* const recorder = runtime::Recorder::of(runtime::simulation_of(world));
    if (recorder == nullptr) return begin(world);
    if (!recorder->status()) return give_up(world, Error(recorder->status().error()));
    struct stat file {};
    fstat(fileno(&recorder->file()), &file);
    if (entries_.empty() || entries_.back().inode != file.st_ino) adopt(world, file.st_ino);
    if (entries_.empty() || !recorder->gives_way) return;

    Entry& newest = entries_.back();
    newest.bytes = static_cast<std::uint64_t>(file.st_size);
    // After a load, the ticks so far are those of another run.
    const bool is_outdated = world.ticks() + keyframe_interval < newest.first_tick;
    const std::uint64_t ticks = world.ticks() - std::min(world.ticks(), newest.first_tick);
    const bool is_full = ticks >= most_ticks_in_volume || newest.bytes > most_bytes_ / fewest_volumes;
    if (!is_outdated && !(is_full && ticks > 0)) return;
    stop(world);
    const auto add_bytes = [](std::uint64_t sum, const Entry& entry) { return sum + entry.bytes; };
    while (!entries_.empty() &&
           (is_outdated || std::accumulate(entries_.begin(), entries_.end(), most_bytes_ / fewest_volumes,
                                           add_bytes) > most_bytes_))
        forget_oldest();
    begin(world);
}

void Archivist::begin(World& world) {
    if (most_bytes_ == 0 || has_given_up_) {
        while (!entries_.empty()) forget_oldest();
        if (problem_.empty()) problem_ = "The past is not being recorded.";
        return;
    }
    const char* const folder = std::getenv("TMPDIR");
    std::string path =
        fmt::format("{}/formic-XXXXXX", folder != nullptr && *folder != '\0' ? folder : "/tmp");
    const int placeholder = mkstemp(path.data());
    if (placeholder < 0) return give_up(world, file_failure(path, "write"));
    close(placeholder);
    const Status started = world.record(path, {.keyframe_interval = keyframe_interval, .detailed_rows = 0});
    unlink(path.c_str());  // So that not even a crash leaves it behind.
    if (!started) return give_up(world, started.error());
    runtime::Recorder::of(runtime::simulation_of(world))->gives_way = true;
    tend(world);
}

void Archivist::adopt(World& world, std::uint64_t inode) {
    const std::string written = path_through(runtime::Recorder::of(runtime::simulation_of(world))->file());
    FileHandle file(std::fopen(written.c_str(), "rbe"), &std::fclose);
    if (!file) return give_up(world, file_failure(written, "read"));
    if (entries_.size() == most_volumes) forget_oldest();
    entries_.push_back({inode, world.ticks()});
    std::string path = path_through(*file);
    archive_.add(std::make_shared<Volume>(Volume{std::move(path), world.ticks(), std::move(file)}));
    problem_.clear();
}

void Archivist::give_up(World& world, const Error& error) {
    problem_ = "The past cannot be recorded: " + error.diagnostics().front().text;
    has_given_up_ = true;
    stop(world);
    while (!entries_.empty()) forget_oldest();
}

void Archivist::stop(World& world) {
    const runtime::Recorder* const recorder = runtime::Recorder::of(runtime::simulation_of(world));
    if (recorder != nullptr && recorder->gives_way) world.stop_recording();
}

void Archivist::forget_oldest() {
    entries_.pop_front();
    archive_.drop_oldest();
}

std::optional<std::uint64_t> Archivist::first_tick() const {
    return entries_.empty() ? std::nullopt : std::optional(entries_.front().first_tick);
}

}  // namespace formic::inspector
