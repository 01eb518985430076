#include <algorithm>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include <formic/watcher.hpp>

#include "base/platform/float_mode.hpp"
#include "base/source.hpp"
#include "formats/files.hpp"
#include "loader/disk.hpp"
#include "loader/library.hpp"
#include "program/program_data.hpp"

namespace formic {

namespace fs = std::filesystem;

using runtime::Origin;
using runtime::ProgramData;

namespace loader {

/// What is at one path, as of the latest look. There need be no file.
class WatchedFile {
public:
    /// Takes the first look. With `served`, each look reads the file from there and not from the real disk.
    explicit WatchedFile(fs::path path, const Disk* served = nullptr)
        : path_(std::move(path)), served_(served) {
        look();
    }

    void look() {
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

    /// Has the next look read the file, whatever its size and time.
    void doubt() { stamp_tells_all_ = false; }

    /// Whether the last two looks saw the same, so that nobody seems to be writing it.
    [[nodiscard]] bool steady() const { return steady_; }
    /// Starts at 1, and goes up with each look that finds a difference.
    [[nodiscard]] std::uint64_t version() const { return version_; }
    [[nodiscard]] bool missing_or_empty() const { return !stamp_ || stamp_->size == 0; }

    /// Null stands for a file that is missing or is not text.
    [[nodiscard]] bool holds(const SourceFile* text) const {
        return text != nullptr && text_ ? text->text() == text_->text() : text == text_.get();
    }

private:
    struct Stamp {
        std::uintmax_t size = 0;
        fs::file_time_type time;

        bool operator==(const Stamp&) const = default;
    };

    // Some file systems keep times in steps of two seconds, so the next save may get this time again.
    static bool may_recur(fs::file_time_type time) {
        constexpr std::chrono::seconds margin{3};
        const auto now = fs::file_time_type::clock::now();
        return now - margin < time && time < now + margin;
    }

    [[nodiscard]] std::optional<Stamp> current_stamp() const {
        std::error_code error;
        const std::uintmax_t size = fs::file_size(path_, error);
        if (error) return std::nullopt;
        return Stamp{size, fs::last_write_time(path_, error)};
    }

    fs::path path_;
    const Disk* served_;
    std::optional<Stamp> stamp_;
    std::shared_ptr<const SourceFile> text_;
    std::uint64_t version_ = 1;
    bool stamp_tells_all_ = true;
    bool steady_ = true;
};

/// A path that compiling a behaviour led to, and what was there.
struct Dependency {
    std::shared_ptr<WatchedFile> file;
    std::shared_ptr<const SourceFile> text;
    std::uint64_t version_seen = 0;
};

/// The working folder, and the files that were loaded together.
using LoadRequest = std::pair<fs::path, std::vector<std::string>>;

struct LoadAttempt {
    std::vector<Result<Program>> programs;  ///< For each of the files.
    Diagnostics errors;                     ///< Of all but those that are only bases.
    std::vector<Dependency> dependencies;
};

struct WatchedBehavior {
    Program running;
    LoadRequest request{};
    std::vector<Dependency> dependencies{};  ///< Those of the latest attempt, which may have failed.
    std::optional<Program> edited{};         ///< Compiled, but not yet taken by the world.
    bool due = false;                        ///< It is to be compiled again.
    bool behind = false;                     ///< The latest attempt did not get into the world.

    void notice_saves() {
        for (Dependency& dependency : dependencies) {
            const WatchedFile& file = *dependency.file;
            if (std::exchange(dependency.version_seen, file.version()) == file.version()) continue;
            if (file.missing_or_empty()) continue;
            due = due || behind || !dependency.text || !file.holds(dependency.text.get());
        }
    }

    void take(const LoadAttempt& attempt, Diagnostics& diagnostics) {
        due = false;
        behind = true;
        edited.reset();
        if (attempt.errors.failed()) return diagnostics.add(attempt.errors.to_error());
        const Result<Program>& own = attempt.programs[ProgramData::of(running).origin.own];
        if (!own) return diagnostics.add(own.error());
        const Program& program = *own;
        if (ProgramData::of(program).is_or_was_called(running.name())) {
            edited = program;
        } else {
            diagnostics.error(
                ProgramData::of(program).where,
                fmt::format("the behaviour '{0}' is running; to change its name, add 'renamed_from: {0}'",
                            running.name()));
        }
    }
};

}  // namespace loader

namespace {

using loader::Dependency;
using loader::LoadAttempt;
using loader::LoadRequest;
using loader::WatchedBehavior;
using loader::WatchedFile;

fs::path working_folder() {
    std::error_code ignored;
    return fs::current_path(ignored);
}

}  // namespace

class Watcher::Watch {
public:
    Watch(World& world, std::shared_ptr<const loader::Disk> served)
        : world_(world), served_(std::move(served)) {
        follow_populations();
    }

    std::optional<Result<Migration>> poll() {
        std::erase_if(files_, [](const auto& entry) { return entry.second.expired(); });
        for (const auto& [path, file] : files_) file.lock()->look();
        follow_populations();
        if (!all_steady()) return std::nullopt;
        std::vector<WatchedBehavior*> due;
        for (auto& [name, behavior] : behaviors_) {
            behavior.notice_saves();
            if (behavior.due) due.push_back(&behavior);
        }
        if (due.empty()) return std::nullopt;
        return update(due);
    }

private:
    // The host may have added a behaviour, or reloaded one itself.
    void follow_populations() {
        std::erase_if(behaviors_, [&](const auto& entry) { return world_.find(entry.first) == nullptr; });
        for (const Population* population : world_.populations()) {
            const Program& program = population->program();
            const auto known = behaviors_.find(program.name());
            if (known == behaviors_.end() ||
                &ProgramData::of(known->second.running) != &ProgramData::of(program))
                behaviors_.insert_or_assign(std::string(program.name()), follow(program));
        }
    }

    WatchedBehavior follow(const Program& program) {
        WatchedBehavior behavior{program};
        const Origin& origin = ProgramData::of(program).origin;
        if (!origin.on_disk) return behavior;
        auto& [folder, given] = behavior.request;
        if (!served_) folder = folder_of(origin.files[origin.own]);
        for (const auto& [path, source] : origin.files) {
            if (given.size() < origin.given) given.push_back(path);
            behavior.dependencies.push_back({watch(folder / path), source});
        }
        return behavior;
    }

    // If the working folder has changed, a behaviour that is new here may have been loaded before or after.
    [[nodiscard]] fs::path folder_of(const Origin::File& own) const {
        const fs::path current = working_folder();
        if (current == first_folder_ || !loader::real_disk(current)->find(own.path)) return first_folder_;
        return WatchedFile(first_folder_ / own.path).holds(own.source.get()) ? first_folder_ : current;
    }

    std::shared_ptr<WatchedFile> watch(const fs::path& path) {
        std::weak_ptr<WatchedFile>& known = files_[path];
        std::shared_ptr<WatchedFile> file = known.lock();
        if (!file) known = file = std::make_shared<WatchedFile>(path, served_.get());
        return file;
    }

    [[nodiscard]] bool all_steady() const {
        return std::ranges::all_of(files_, [](const auto& entry) {
            const auto file = entry.second.lock();
            return !file || file->steady();
        });
    }

    LoadAttempt load(const WatchedBehavior& behavior) {
        const auto& [folder, given] = behavior.request;
        const Formats& added = ProgramData::of(behavior.running).origin.formats;
        loader::Library library(std::make_shared<loader::Parser>(added),
                                served_ ? served_ : loader::real_disk(folder));
        for (const std::string& path : given) library.add_file(path);
        LoadAttempt attempt;
        for (std::size_t i = 0; i < given.size(); ++i) {
            const Result<Program>& program = attempt.programs.emplace_back(library.compile(i));
            if (!program && !library.is_only_a_base(i)) attempt.errors.add(program.error());
        }
        for (const auto& [path, source] : library.files()) {
            const std::shared_ptr<WatchedFile> file = watch(folder / path);
            attempt.dependencies.push_back({file, source, file->version()});
        }
        return attempt;
    }

    // A file that is new to the behaviour, or was written since the look, may have been read half-written.
    static bool read_steady_files(const LoadAttempt& attempt) {
        bool steady = true;
        for (const Dependency& dependency : attempt.dependencies) {
            if (dependency.file->steady() && dependency.file->holds(dependency.text.get())) continue;
            dependency.file->doubt();
            steady = false;
        }
        return steady;
    }

    std::optional<Result<Migration>> update(const std::vector<WatchedBehavior*>& due) {
        std::map<LoadRequest, LoadAttempt> attempts;
        bool steady = true;
        for (WatchedBehavior* behavior : due) {
            if (!attempts.contains(behavior->request)) attempts.emplace(behavior->request, load(*behavior));
            const LoadAttempt& attempt = attempts.at(behavior->request);
            behavior->dependencies = attempt.dependencies;
            steady = read_steady_files(attempt) && steady;
        }
        if (!steady) return std::nullopt;
        Diagnostics diagnostics;
        for (WatchedBehavior* behavior : due) behavior->take(attempts.at(behavior->request), diagnostics);
        if (diagnostics.failed()) return diagnostics.to_error();

        // An edit that was held back may have needed this one. If it still does not fit, it must not block
        // it.
        std::vector<WatchedBehavior*> edited;
        for (auto& [name, behavior] : behaviors_) {
            if (behavior.edited) edited.push_back(&behavior);
        }
        Result<Migration> together = reload(edited);
        if (together || edited.size() == due.size()) return together;
        Result<Migration> alone = reload(due);
        return alone ? std::move(alone) : std::move(together);
    }

    Result<Migration> reload(const std::vector<WatchedBehavior*>& behaviors) {
        std::vector<Program> programs;
        programs.reserve(behaviors.size());
        for (const WatchedBehavior* behavior : behaviors)
            programs.push_back(behavior->edited.value_or(behavior->running));
        Result<Migration> migration = world_.reload(programs);
        for (std::size_t i = 0; migration && i < behaviors.size(); ++i) {
            behaviors[i]->running = programs[i];
            behaviors[i]->edited.reset();
            behaviors[i]->behind = false;
        }
        return migration;
    }

    World& world_;
    std::shared_ptr<const loader::Disk> served_;  ///< Null for the real disk.
    fs::path first_folder_ = working_folder();
    std::map<std::string, WatchedBehavior, std::less<>> behaviors_;  ///< By name.
    std::map<fs::path, std::weak_ptr<WatchedFile>> files_;
};

Watcher::Watcher(World& world, const Loader& source)
    : watch_(std::make_unique<Watch>(world, source.served_)) {}
Watcher::Watcher(Watcher&& other) noexcept = default;
Watcher& Watcher::operator=(Watcher&& other) noexcept = default;
Watcher::~Watcher() = default;

std::optional<Result<Migration>> Watcher::poll() {
    const platform::StandardFloats floats;
    return watch_->poll();
}

}  // namespace formic
