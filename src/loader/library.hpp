// Behaviours that may refer to each other.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <formic/load.hpp>
#include <formic/program.hpp>

#include "base/diagnostics.hpp"
#include "formats/draft.hpp"
#include "loader/disk.hpp"
#include "loader/use.hpp"
#include "program/origin.hpp"

namespace formic::formats {

/// Those of every format that a behaviour can be in, in the order in which they are tried.
std::vector<std::string_view> behavior_endings();

/// These read one file, and leave each `use` as it is written.
Draft read_draft(const std::string& path);
Draft read_draft(SourceText source);
Draft read_draft(const std::string& path, const Result<std::shared_ptr<const SourceFile>>& file);

class Library {
public:
    /// Where `agent<wolf>` and a used file are looked for.
    enum class Search : std::uint8_t { DraftsOnly, AlsoBesideTheFile };

    Library(std::vector<Draft> drafts, Search search);
    /// Looks on `disk` for what is not among the drafts. With none, it is `DraftsOnly`.
    Library(std::vector<Draft> drafts, std::unique_ptr<const Disk> disk)
        : drafts_(std::move(drafts)), disk_(std::move(disk)) {}

    /// Reports the errors of this draft and of those that it refers to.
    std::optional<Program> compile(std::size_t index, Diagnostics& diagnostics);
    Result<Program> compile(std::size_t index);
    Result<std::vector<Program>> compile_all();
    /// The drafts' own files, then every path that was tried so far. Where there was no text, the source is
    /// null.
    [[nodiscard]] std::vector<runtime::Origin::File> files() const;
    /// The files that a compiled draft has brought in, as opposed to the behaviours that it only names.
    [[nodiscard]] std::vector<std::string> parts_of(std::size_t index) const;
    /// With the files that they use brought in, as the compiler gets them.
    std::vector<Draft> take_drafts() &&;

private:
    [[nodiscard]] runtime::Origin origin_of(std::size_t index) const;
    /// As the compiler gets it: expanded, and with the leader that the others imply.
    const Draft& completed(const Draft& draft);
    const Text* only_leader_of(std::string_view name);
    /// The draft itself, if it uses no file and has no tree.
    const Draft& expanded(const Draft& draft);
    Result<const Draft*> find_used(const Text& use, const Draft& user);
    const Draft* find_file(const std::string& path);
    const Draft* open_file(const std::string& path);
    [[nodiscard]] std::string identify(const std::string& path) const;
    const Draft* find(std::string_view name, const Draft& from);
    const Draft* find_beside(std::string_view name, const Draft& from);

    std::vector<Draft> drafts_;
    std::map<std::string, const Draft*> tried_;  ///< By path. Null where there is no file.
    std::map<std::string, Draft> opened_;        ///< By what `identify` gives.
    std::map<const Draft*, Draft> misnamed_;     ///< Neighbours that hold another behaviour, with that error.
    std::map<const Draft*, Expansion> expansions_;
    std::multimap<const Draft*, const Draft*> parts_;
    std::unique_ptr<const Disk> disk_;
};

}  // namespace formic::formats
