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

namespace formic::formats {

Draft read_draft(const std::string& path);
Draft read_draft(SourceText source);

class Library {
public:
    /// Where `agent<wolf>` is looked for.
    enum class Search : std::uint8_t { DraftsOnly, AlsoBesideTheFile };

    Library(std::vector<Draft> drafts, Search search) : drafts_(std::move(drafts)), search_(search) {}

    /// Reports the errors of this draft and of those that it refers to.
    std::optional<Program> compile(std::size_t index, Diagnostics& diagnostics);
    Result<Program> compile_first();
    std::vector<Draft> take_drafts() && { return std::move(drafts_); }

private:
    const Draft* find(std::string_view name, const Draft& from);
    const Draft* find_beside(std::string_view name, const Draft& from);

    std::vector<Draft> drafts_;
    std::map<std::string, Draft> neighbours_;  ///< By path.
    Search search_;
};

}  // namespace formic::formats
