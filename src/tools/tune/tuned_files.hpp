// The files that a behaviour loads with `tuned`.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include <formic/program.hpp>
#include <formic/result.hpp>

#include "tools/tune/genome.hpp"

namespace formic::tuning {

struct TunedFile {
    std::string path;
    std::size_t behavior = 0;
    /// Those that are tuned now, and those of the file that the behaviour has loaded, which would else be
    /// lost.
    std::vector<TunedPart> parts;
};

/// One file for each behaviour that is tuned. With no `folder` it is the one that the behaviour loads, or
/// else lies beside it. Fails if a file could not be written, or would replace another kind of input.
Result<std::vector<TunedFile>> plan_files(const Genome& genome, std::span<const Program> programs,
                                          const std::string& folder, std::vector<std::string> inputs);

/// Writes its weights files too. Other values that are there are first copied, and that file is added to
/// `kept`.
Status write_tuned_file(const TunedFile& file, const model::Behavior& behavior,
                        std::vector<std::string>& kept);

}  // namespace formic::tuning
