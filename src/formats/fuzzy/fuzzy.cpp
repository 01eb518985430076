#include "formats/fuzzy/fuzzy.hpp"

#include <filesystem>

#include <fmt/core.h>

#include "fuzzy/names.hpp"

namespace formic::formats {

std::optional<fuzzy::System> read_fuzzy_file(const std::shared_ptr<const SourceFile>& file,
                                             Diagnostics& diagnostics) {
    const std::string ending = std::filesystem::path(file->name()).extension().string();
    const bool is_fll = fuzzy::same_name(ending, ".fll");
    if (!is_fll && !fuzzy::same_name(ending, ".fcl")) {
        diagnostics.error({file}, "the name of a fuzzy system's file must end in .fll or .fcl");
        return std::nullopt;
    }
    constexpr std::size_t largest_system = std::size_t{8} << 20U;
    if (file->text().size() > largest_system) {
        diagnostics.error(
            {file}, fmt::format("a fuzzy system's file can have at most {} MiB", largest_system >> 20U));
        return std::nullopt;
    }
    const std::size_t errors = diagnostics.count();
    fuzzy::System system = is_fll ? read_fll(file, diagnostics) : read_fcl(file, diagnostics);
    return diagnostics.count() == errors ? std::optional(std::move(system)) : std::nullopt;
}

}  // namespace formic::formats
