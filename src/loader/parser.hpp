// From the text of one file to its draft, in the format that its ending tells. Each `use` stays as written.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <formic/format.hpp>
#include <formic/load.hpp>

#include "formats/draft.hpp"
#include "loader/disk.hpp"

namespace formic {

struct FileFormat {
    std::string_view ending;
    void (*read)(const std::shared_ptr<const SourceFile>& file, formats::Draft& draft);
};

namespace loader {

using formats::Draft;

/// Those of every format that a behaviour can be in, in the order in which they are tried.
std::vector<std::string_view> behavior_endings();

Draft read_draft(const std::string& path, const Formats& added = linked_formats());
Draft read_draft(SourceText source, const Formats& added = linked_formats());
Draft read_draft(const std::string& path, const FileText& file, const Formats& added = linked_formats());

/// Keeps the latest draft of each file, and gives it again while the text is the same.
class Parser {
public:
    explicit Parser(Formats added) : added_(std::move(added)) {}

    std::shared_ptr<const Draft> parse(const std::string& path, const FileText& file);
    [[nodiscard]] const Formats& added_formats() const { return added_; }

private:
    Formats added_;
    std::map<std::string, std::shared_ptr<const Draft>> drafts_;  ///< By the name of the source.
};

}  // namespace loader
}  // namespace formic
