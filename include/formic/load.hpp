// Reading behaviours from files, from a game's own storage and from memory.
#pragma once

#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <formic/format.hpp>
#include <formic/program.hpp>
#include <formic/result.hpp>

namespace formic {

namespace loader {
class Disk;
class Parser;
}  // namespace loader

/// The text of a file that the game has read itself. The ending of `name` tells the format.
struct SourceText {
    std::string_view name;
    std::string_view text;
};

/// Gives the bytes of a file, or nothing if there is no such file. It must not throw. The path has `/`
/// between its parts, no `.` part, and `..` only at its start.
using FileReader = std::function<std::optional<std::string>(const std::string& path)>;

/// Reads, checks and compiles behaviours. An error lists every problem. Each call reads the files that it
/// needs anew, and parses those whose text is new to this loader. One thread at a time may use it.
class Loader {
public:
    /// Without `read_file` it reads the disk. Pass `{lua_format()}` to read `.lua` files too.
    explicit Loader(FileReader read_file = {}, Formats formats = {});
    Loader(Loader&& other) noexcept = default;
    Loader& operator=(Loader&& other) noexcept = default;

    /// `agent<wolf>` finds its fields in the file called `wolf` beside this one.
    Result<Program> load(std::string_view path);

    /// Loads behaviours that may refer to each other, whatever their files are called. Gives them in order,
    /// without the abstract ones, which are only there to be used.
    Result<std::vector<Program>> load_all(std::span<const std::string> paths);
    Result<std::vector<Program>> load_all(std::initializer_list<std::string> paths) {
        return load_all(std::span(paths.begin(), paths.size()));
    }

    /// As `load`, but reads no file: whatever `source` refers to must be among `others`.
    Result<Program> load_text(SourceText source, std::span<const SourceText> others = {});
    Result<Program> load_text(SourceText source, std::initializer_list<SourceText> others) {
        return load_text(source, std::span(others.begin(), others.size()));
    }

private:
    friend class Watcher;
    std::shared_ptr<loader::Parser> parser_;
    std::shared_ptr<const loader::Disk> served_;  ///< Null for the real disk.
};

// Each of these uses a new `Loader`, which has the disk and the linked formats.
inline namespace FORMIC_LINKED_NAMESPACE {

inline Result<Program> load(std::string_view path) {
    return Loader({}, linked_formats()).load(path);
}
inline Result<std::vector<Program>> load_all(std::span<const std::string> paths) {
    return Loader({}, linked_formats()).load_all(paths);
}
inline Result<std::vector<Program>> load_all(std::initializer_list<std::string> paths) {
    return Loader({}, linked_formats()).load_all(paths);
}
inline Result<Program> load_text(SourceText source, std::span<const SourceText> others = {}) {
    return Loader({}, linked_formats()).load_text(source, others);
}
inline Result<Program> load_text(SourceText source, std::initializer_list<SourceText> others) {
    return load_text(source, std::span(others.begin(), others.size()));
}

}  // namespace FORMIC_LINKED_NAMESPACE
}  // namespace formic
