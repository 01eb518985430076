// Fuzzy systems in files and in behaviours. Names and rules are checked later, by `fuzzy::compile`.
#pragma once

#include <memory>
#include <optional>

#include "base/diagnostics.hpp"
#include "formats/document.hpp"
#include "fuzzy/system.hpp"
#include "model/behavior.hpp"

namespace formic::formats {

class YamlEmitter;

/// FLL or FCL, by the ending of the file's name. Any other ending is an error.
std::optional<fuzzy::System> read_fuzzy_file(const std::shared_ptr<const SourceFile>& file,
                                             Diagnostics& diagnostics);

/// One entry of a behaviour's `fuzzy` map. It has either `file` or `system`. `default: 0` beside a file gives
/// one `Default` whose `output` is empty, which stands for every output.
std::optional<model::Fuzzy> read_fuzzy_declaration(const Entry& entry, Diagnostics& diagnostics);

/// Writes the key and the value into the open `fuzzy` map: the `file` if there is one, or else the `system`.
void write_fuzzy_declaration(const model::Fuzzy& declaration, YamlEmitter& out);

/// What these give after an error is incomplete.
fuzzy::System read_fll(const std::shared_ptr<const SourceFile>& file, Diagnostics& diagnostics);
fuzzy::System read_fcl(const std::shared_ptr<const SourceFile>& file, Diagnostics& diagnostics);

}  // namespace formic::formats
