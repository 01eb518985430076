// Comments such as `# formic: allow dead-end`, which silence a finding.
#pragma once

#include <map>
#include <memory>
#include <set>

#include "base/diagnostics.hpp"
#include "tools/analysis/check.hpp"

namespace formic::analysis {

class Allowances {
public:
    /// Reads the comments of a file, once.
    void read(const std::shared_ptr<const SourceFile>& file);
    /// It reads the file if need be.
    bool allow(FindingKind kind, const Location& where);

    [[nodiscard]] const Diagnostics& errors() const { return errors_; }

private:
    using Lines = std::set<std::pair<std::uint32_t, FindingKind>>;

    void read_kinds(const Location& list, bool also_next_line, Lines& lines);

    std::map<std::shared_ptr<const SourceFile>, Lines> by_file_;
    Diagnostics errors_;
};

}  // namespace formic::analysis
