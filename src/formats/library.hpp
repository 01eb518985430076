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
#include "formats/use.hpp"

namespace formic::formats {

/// These read one file, and leave each `use` as it is written.
Draft read_draft(const std::string& path);
Draft read_draft(SourceText source);

class Library {
public:
    /// Where `agent<wolf>` and a used file are looked for.
    enum class Search : std::uint8_t { DraftsOnly, AlsoBesideTheFile };

    Library(std::vector<Draft> drafts, Search search) : drafts_(std::move(drafts)), search_(search) {}

    /// Reports the errors of this draft and of those that it refers to.
    std::optional<Program> compile(std::size_t index, Diagnostics& diagnostics);
    Result<Program> compile_first();
    /// With the files that they use brought in, as the compiler gets them.
    std::vector<Draft> take_drafts() &&;

private:
    /// As the compiler gets it: expanded, and with the leader that the others imply.
    const Draft& completed(const Draft& draft);
    const Text* only_leader_of(std::string_view name);
    /// The draft itself, if it uses no file and has no tree.
    const Draft& expanded(const Draft& draft);
    Result<const Draft*> find_used(const Text& use, const Draft& user);
    const Draft* find_file(const std::string& path);
    [[nodiscard]] std::string identify(const std::string& path) const;
    const Draft* find(std::string_view name, const Draft& from);
    const Draft* find_beside(std::string_view name, const Draft& from);

    std::vector<Draft> drafts_;
    std::map<std::string, Draft> neighbours_;  ///< By path.
    std::map<std::string, Draft> used_files_;  ///< By what `identify` gives.
    std::map<const Draft*, Expansion> expansions_;
    Search search_;
};

}  // namespace formic::formats
